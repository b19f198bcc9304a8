"""One look for every figure."""

# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666", "#000000")


def use_style() -> None:
    """Make matplotlib draw in the suite's style."""
    import matplotlib as mpl
    from matplotlib.rcsetup import cycler

    mpl.rcParams.update(
        {
            "axes.axisbelow": True,
            "axes.grid": True,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titlesize": 11,
            "figure.constrained_layout.use": True,
            "figure.dpi": 110,
            "figure.figsize": (7.5, 4.0),
            "font.size": 10,
            "grid.color": "#E6E6E6",
            "image.cmap": "cividis",
            "legend.frameon": False,
            "pdf.fonttype": 42,  # publishers refuse the default, Type 3
        }
    )
