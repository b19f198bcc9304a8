"""Write environment.yml from uv.lock. A test fails when the two disagree."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOT_ON_CONDA_FORGE = ("endplay", "problog")
# The plain name would bring in Qt.
CONDA_NAMES = {"matplotlib": "matplotlib-base"}


def environment_text() -> str:
    """Parlour's direct dependencies, each at its locked version."""
    lock = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))
    [parlour] = (package for package in lock["package"] if package["name"] == "parlour")
    direct = {dependency["name"] for dependency in parlour["dependencies"]}
    versions: dict[str, str] = {}
    for package in lock["package"]:
        if package["name"] in direct:
            # Where Intel Macs are held to an older release, conda may choose either.
            older = versions.get(package["name"])
            versions[package["name"]] = (f"{older}|" if older else "") + package["version"]
    lines = [
        "# Written by `make lock` from uv.lock. Create it in the checkout, which it installs.",
        "name: parlour",
        "channels:",
        "  - conda-forge",
        "dependencies:",
        "  - python=3.11",
        *(
            f"  - {CONDA_NAMES.get(name, name)} {version}"
            for name, version in versions.items()
            if name not in NOT_ON_CONDA_FORGE
        ),
        "  - pip",
        "  - pip:",
        *(f"      - {name}=={versions[name]}" for name in NOT_ON_CONDA_FORGE),
        "      - --editable .",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (ROOT / "environment.yml").write_text(environment_text(), "utf-8")
