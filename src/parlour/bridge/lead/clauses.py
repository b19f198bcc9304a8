"""The leading systems again, as logic clauses. Tests hold them equal to their Python twins."""

from parlour.bridge.lead.systems import System

_DECISION = """\
leads(Cards, Card) :- honour_lead(Cards, Card).
leads(Cards, Card) :- \\+ honour_lead(Cards, _), spot_lead(Cards, Card).
honour(Card) :- Card >= 10.
touching(High, Low) :- High =:= Low + 1."""

_NO_HONOURS = "leads(Cards, Card) :- spot_lead(Cards, Card)."

_AGAINST_NOTRUMP = """\
% A sequence (KQJ), a broken one (KQT) or an interior one (KJT).
sequence([A,B,C|_], A, B) :- honour(A), touching(A, B), B - C =< 2.
sequence([A,B,C|_], B, C) :- honour(B), touching(B, C), \\+ touching(A, B)."""

_AGAINST_SUIT = """\
% Touching honours (KQx) or an interior sequence (KJT). An ace is never underled.
sequence([A,B,_|_], A, B) :- honour(A), touching(A, B).
sequence([A,B,C|_], B, C) :- A < 14, honour(B), touching(B, C), \\+ touching(A, B).
honour_lead([14,B,_|_], 14) :- B < 13."""

_BARE_ACE_KING = "honour_lead([14,13], 13)."

_FROM_SEQUENCE = {
    "standard": "honour_lead(Cards, Top) :- sequence(Cards, Top, _).",
    "rusinow": "honour_lead(Cards, Second) :- sequence(Cards, _, Second).",
}

_SHORT = """\
spot_lead([A], A).
spot_lead([A,_], A)."""

_LONG = """\
spot_lead([A,_,_,D|_], D) :- honour(A).
spot_lead([A,B,_,_|_], B) :- \\+ honour(A)."""

_FOURTH_BEST = f"""\
% Top of a doubleton, fourth best or lowest from an honour, second from four small.
{_SHORT}
{_LONG}
spot_lead([A,_,C], C) :- honour(A)."""

_SPOTS = {
    "fourth_or_top": f"""\
% Fourth highest from four or more, otherwise the top card.
{_SHORT}
spot_lead([A,_,_], A).
spot_lead([_,_,_,D|_], D).""",
    "top": f"{_FOURTH_BEST}\nspot_lead([A,_,_], A) :- \\+ honour(A).",
    "mud": f"{_FOURTH_BEST}\nspot_lead([A,B,_], B) :- \\+ honour(A).",
    "low": f"{_FOURTH_BEST}\nspot_lead([A,_,C], C) :- \\+ honour(A).",
    "third_and_fifth": f"""\
% Top of a doubleton, third from three or four, fifth from more.
{_SHORT}
spot_lead([_,_,C], C).
spot_lead([_,_,C,_], C).
spot_lead([_,_,_,_,E|_], E).""",
    "second_and_fourth": f"""\
% Second from small cards or from three, fourth from a long suit with an honour.
spot_lead([A], A).
spot_lead([A,_], A) :- honour(A).
spot_lead([A,B], B) :- \\+ honour(A).
spot_lead([_,B,_], B).
{_LONG}""",
}


def system_clauses(system: System) -> str:
    """Define ``leads(Cards, Card)``, where ``Cards`` lists ranks from the top down."""
    if system.honours == "none":
        return f"{_NO_HONOURS}\n{_SPOTS[system.spots]}"
    parts = [
        _DECISION,
        _AGAINST_NOTRUMP if system.notrump else _AGAINST_SUIT,
        _FROM_SEQUENCE[system.honours],
    ]
    if system.honours == "standard" and not system.notrump:
        parts.append(_BARE_ACE_KING)
    return "\n".join([*parts, _SPOTS[system.spots]])
