import pytest
from problog.engine import DefaultEngine
from problog.logic import Term, list2term
from problog.program import PrologString

from parlour.bridge.lead import leading_system
from parlour.bridge.lead.clauses import system_clauses
from parlour.bridge.lead.holdings import holding_text, parse_hand, subsets
from parlour.bridge.lead.systems import SYSTEMS

# Each entry is holding:lead against no-trump, then the lead against a suit if that differs.
TEXTBOOK = {
    "fourth_highest": "KJ64:4 AKQJ2:J K64:K 64:6 4:4",
    "standard": (
        "KQJ4:K KQT4:K QJ94:Q JT9:J T983:T KJT4:J KT93:T AJT4:JA AK4:4A AK:AK KQ53:3K "
        "AJ642:4A K8532:3 K64:4 T64:4 9764:7 864:6 84:8 K4:K 4:4"
    ),
    "standard_top": "864:8 K64:4 9764:7",
    "standard_low": "864:4 K64:4 9764:7",
    "third_and_fifth": "K64:4 K864:6 K8642:2 K86432:3 864:4 84:8 KQJ4:K",
    "second_and_fourth": "84:4 K4:K 864:6 K64:6 K864:4 9764:7 KQJ4:K",
    "rusinow": "KQJ4:Q QJT:J AKQ4:K KJT4:T KQ:K AK:A K864:4 AK4:4K",
    "rusinow_third_and_fifth": "KQJ4:Q K864:6",
}


@pytest.mark.parametrize("name", SYSTEMS)
def test_systems_make_the_textbook_leads(name):
    notrump, suit = (leading_system(name, notrump=flag) for flag in (True, False))
    for holding, leads in (entry.split(":") for entry in TEXTBOOK[name].split()):
        assert (holding, notrump(holding), suit(holding)) == (holding, leads[0], leads[-1])


@pytest.mark.parametrize("notrump", [False, True])
@pytest.mark.parametrize("name", SYSTEMS)
def test_clauses_name_exactly_the_card_that_python_does(name, notrump):
    system = leading_system(name, notrump=notrump)
    engine = DefaultEngine()
    database = engine.prepare(PrologString(system_clauses(system)))
    # The honours turn on the top three cards, and the spot cards on the length.
    high = parse_hand("high", "AKQJT987...")[0]
    tops = [mask for mask in subsets(high).tolist() if 0 < mask.bit_count() < 4]
    holdings = [holding_text(mask) for mask in tops]
    holdings += [top + low for top in ("AKQ", "KJ8", "T86", "987") for low in ("5", "54", "542")]
    number = {rank: 14 - place for place, rank in enumerate("AKQJT98765432")}
    for holding in holdings:
        cards = list2term([number[rank] for rank in holding])
        answers = engine.query(database, Term("leads", cards, None))
        assert {int(card) for _, card in answers} == {number[system(holding)]}, holding


def test_an_unknown_system_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'journalist'.*standard"):
        leading_system("journalist", notrump=True)
