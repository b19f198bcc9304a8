from dataclasses import replace

import pytest

from parlour.bridge import Board, Card, Contract, Deal, Seat, Strain, random_deals
from parlour.study import DataError

DEAL = "N:AQT9543.A842.AT. J6.Q763.432.A974 7.KJ95.98765.865 K82.T.KQJ.KQJT32"
OTHER = "N:K632.K.K63.QT643 AT854.Q96.A974.7 9.JT72.QJT8.AKJ8 QJ7.A8543.52.952"
TABLE = ((11, 2, 11, 2), (11, 2, 11, 1), (9, 3, 9, 3), (4, 9, 4, 9), (7, 6, 7, 5))
CALLS = "1S Pass 1NT 2C\n2H 3C 4H X\nPass Pass Pass"
GAME = f"""[Event "Club night"]
[Site "Hall"]
[Board "7"]
[Dealer "N"]
[Vulnerable "NS"]
[Deal "{DEAL}"]
[Declarer "N"]
[Contract "4HX"]
[Result "10"]
[Auction "N"]
{CALLS}
[Play "E"]
CA C5 C2 H2
*
"""
BOARD = Board(
    deal=Deal.from_pbn(DEAL),
    dealer=Seat.N,
    auction=tuple(CALLS.split()),
    contract=Contract(4, Strain.H, 1),
    declarer=Seat.N,
    lead=Card.parse("CA"),
    vulnerability="NS",
    result=10,
    event="Club night",
    number=7,
)
RECORD = f'[Board "8"]\n[Deal "{OTHER}"]\n'
RECORD_BOARD = Board(Deal.from_pbn(OTHER), number=8)


def changed(*pairs):
    text = GAME
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def test_a_board_keeps_everything_and_its_place(read, saved):
    text = f"% PBN 2.1\n{{two\nlines}}\n{GAME}\n{RECORD}"
    boards = read(text)
    assert boards == [BOARD, RECORD_BOARD]
    assert [board.source for board in boards] == [f"{saved(text)}:4", f"{saved(text)}:21"]


SAME_BOARD = {
    "percent line": ("[Dealer", '% [Dealer "S"] {\n[Dealer'),
    "semicolon comment": ("2C\n", '2C ; or 3C? [Result "1"] {\n'),
    "brace comment": ("1NT", "1NT {forcing; 5% of\n\nhands [sic]}"),
    "brace inside a comment": ("1NT", "1NT {a {b}"),
    "game in a comment": ("[Event", f"{{\n{RECORD}}}\n[Event"),
    "comment inside a tag": ('[Dealer "N"]', '[Dealer {first} "N"]'),
    "padded values": ('"NS"]', '" N-S "]', '"4HX"', '"4H X"'),
    "unquoted values": ('"NS"', "NS", f'"{DEAL}"', DEAL),
    "spaced tags": ('[Dealer "N"]', '[ Dealer\n\t"N" ]'),
    "no closing bracket": ('"4HX"]', '"4HX"'),
    "one line": ("\n", " "),
    "repeated tag": ("[Vulnerable", '[Dealer "S"]\n[Vulnerable'),
    "seat in full": ('[Dealer "N"]', '[Dealer "North"]'),
    "result by side": ('"10"', '"NS 10"'),
    "result of the defence": ('"10"', '"EW 3 NS 10"'),
    "result against the contract": ('"10"', '"="'),
    "adjusted result": ('"10"', '"^10"'),
    "other spellings of calls": ("1NT", "1N", "Pass", "P", "4H X", "4♥ Dbl"),
    "all pass": ("Pass Pass Pass", "AP"),
    "pass then all pass": ("Pass Pass Pass", "Pass AP"),
    "a spare pass": ("Pass Pass Pass", "Pass Pass Pass Pass"),
    "marks": ("1NT", "1NT! =1= $3", "4H X", "4H?!=2= X??", "CA C5", "CA!$7 =1= C5"),
    "notes": ("[Play", '[Note "1:forcing"]\n[Note "2:7NT; {never}"]\n[Play'),
    "auction from West": ('[Auction "N"]\n', '[Auction "W"]\n- '),
    "dealer from the auction": ('[Dealer "N"]\n', ""),
    "contract from the auction": ('"4HX"', '"?"', '[Declarer "N"]', '[Declarer ""]'),
    "ten": (DEAL, DEAL.replace("T", "10")),
    "hand left out": ("J6.Q763.432.A974", "-"),
    "another first seat": (DEAL, f"W:{DEAL[-16:]} {DEAL[2:-17]}"),
    "rank first": ("CA C5", "AC 5C"),
    "star after a card": ("H2\n*", "H2*"),
    "star after a call": ("Pass Pass Pass", "Pass Pass Pass*"),
    "play from West": ('"E"]\nCA C5 C2 H2', '"W"]\nC2 H2 CA C5'),
    "suit letters": ("J6.Q763.432.A974", "SJ6.HQ763.D432.CA974"),
    "statistics after the play": ("*\n", "*\nGenerated 1000 hands\nTime needed 0.1 sec\n"),
    "heading record": ("[Event", '[Event "Welcome"]\n[Deal ""]\n\n[Event'),
    "unknown section": ("[Auction", '[TotalScoreTable "Rank;Names"]\n1 "A [b] c"\n[Auction'),
}


@pytest.mark.parametrize("change", SAME_BOARD.values(), ids=SAME_BOARD)
def test_spellings_of_the_same_board(read, change):
    assert read(changed(*change)) == [BOARD]


@pytest.mark.parametrize(
    ("written", "event"),
    [
        ("Pairs]", "Pairs]"),
        ("a;b {c} 5% [d", "a;b {c} 5% [d"),
        (r"The \"Big\" \\ One", r'The "Big" \ One'),
        ('The "Big" One', 'The "Big" One'),
        ("C:\\deals\\", "C:\\deals\\"),
        ("#1 pairs", "#1 pairs"),
        ("#", ""),
        ("?", ""),
    ],
)
def test_awkward_values(read, written, event):
    assert read(changed("Club night", written)) == [replace(BOARD, event=event)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("Love", "None"), ("-", "None"), ("Both", "All"), ("e-w", "EW"), ("?", None), ("", None)],
)
def test_vulnerability(read, written, meant):
    assert read(changed('"NS"', f'"{written}"'))[0].vulnerability == meant


def test_hash_means_as_before(read):
    again = changed("Club night", "#", DEAL, "#", '"NS"', '"#"')
    assert read(f"{GAME}\n{again}") == [BOARD, BOARD]


def test_two_hashes_mean_from_here_on_until_redefined(read):
    text = "\n".join([changed("Club night", "##Cup"), RECORD, changed("Club", "Ladies'"), RECORD])
    assert [board.event for board in read(text)] == ["Cup"] * 2 + ["Ladies' night"] * 2


def test_a_second_table_shares_the_deal_but_not_the_play(read):
    first = GAME + '[DoubleDummyTricks "7bb947bb946223952139"]\n'
    _, second = read(first + '\n[Declarer "N"]\n[Contract "6N"]\n')
    assert second == replace(
        BOARD, auction=(), contract=Contract(6, Strain.NT), lead=None, result=None, tricks=TABLE
    )


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_second_table_does_not_take_the_next_deal(read, gap):
    boards = read(gap.join([GAME, '[Declarer "N"]\n[Contract "6N"]\n', RECORD]))
    assert [board.deal for board in boards] == [BOARD.deal, BOARD.deal, RECORD_BOARD.deal]


def test_a_bad_deal_is_not_replaced_by_an_earlier_one(salvage):
    second_table = '[Declarer "N"]\n[Contract "2S"]\n'
    boards, problems = salvage("\n".join([RECORD, changed("J6.", "J."), second_table]))
    assert boards == [RECORD_BOARD]
    assert ["East holds 12 cards" in problem for problem in problems] == [True, True]


def test_a_lost_deal_is_not_replaced_by_an_earlier_one(salvage):
    boards, problems = salvage("\n".join([RECORD, changed("[Deal ", "[Dael "), changed(DEAL, "#")]))
    assert boards == [RECORD_BOARD]
    assert ["has no deal" in problem for problem in problems] == [True, True]


def test_another_board_number_does_not_inherit_the_deal(salvage):
    assert salvage(GAME + '\n[Board "8"]\n[Contract "2S"]\n') == (
        [BOARD],
        ["18: the record has no deal (skipped)"],
    )


@pytest.mark.parametrize(
    "ending", ['[Contract "Pass"]', '[Auction "E"]\nAP', '[Contract "pass"]\n[Declarer "N"]']
)
def test_passed_out(read, ending):
    (board,) = read(RECORD + ending)
    assert board.passed_out
    assert (board.contract, board.declarer) == (None, None)


def test_dummy_may_play_the_hand(read):
    text = changed('[Declarer "N"]', '[Declarer "^S"]', '"E"]\nCA C5 C2 H2', '"W"]\nCK')
    assert read(text) == [replace(BOARD, declarer=Seat.S, lead=Card.parse("CK"))]


@pytest.mark.parametrize("play", ["- C5 C2 H2", "*", "C- - - -", "\nTime 2 s"])
def test_an_unknown_or_irregular_lead_is_left_out(read, play):
    assert read(changed("CA C5 C2 H2\n*", play)) == [replace(BOARD, lead=None)]


@pytest.mark.parametrize("ending", ["*", "+", "- -", "\n\nProduced 40 hands"])
def test_an_unfinished_auction_is_kept(read, ending):
    text = changed(CALLS, f"1S Pass 1NT {ending}")
    assert read(text) == [replace(BOARD, auction=("1S", "Pass", "1NT"))]


def test_irregular_auctions(read):
    assert read(changed("2C", "^I 1C"))[0].auction[2:4] == ("1NT", "1C")
    assert read(changed("2C", "^S")) == [replace(BOARD, auction=())]


BAD = {
    "6: East holds 12 cards, not 13": ("J6.", "J."),
    "6: SA is dealt twice, to North and to East": ("J6.", "AJ."),
    "6: more than one hand is left out": ("J6.Q763.432.A974 7.KJ95.98765.865", "- -"),
    "6: the record has no deal": (DEAL, "?"),
}


@pytest.mark.parametrize(("problem", "change"), BAD.items(), ids=list(BAD))
def test_a_bad_deal_is_reported_and_the_rest_load(read, salvage, problem, change):
    text = f"{changed(*change)}\n{RECORD}{{a later comment}}"
    assert salvage(text) == ([RECORD_BOARD], [f"{problem} (skipped)"])
    with pytest.raises(DataError) as caught:
        read(text)
    assert str(caught.value).endswith(f"boards:{problem}")


AUCTION, LEAD = {"auction": ()}, {"lead": None}
BAD_FIELDS = {
    "4: 'Q' is not a seat": ({}, '[Dealer "N"]', '[Dealer "Q"]'),
    "5: 'Red' is not a vulnerability": ({"vulnerability": None}, '"NS"', '"Red"'),
    "7: 'nord' is not a seat": ({}, '[Declarer "N"]', '[Declarer "nord"]'),
    "7: the auction makes North declarer, not South": ({}, '[Declarer "N"]', '[Declarer "S"]'),
    "8: '8H' is not a contract": ({}, "4HX", "8H"),
    "8: the contract is Pass, but the auction has a bid": ({}, "4HX", "Pass"),
    "9: '14' is not a result of 4HX": ({"result": None}, '"10"', '"14"'),
    "9: '-9000' is not a result of 4HX": ({"result": None}, '"10"', '"-9000"'),
    "10: the auction gives 4H, not 4HX": (AUCTION, "4H X", "4H"),
    "10: the auction gives no contract, not 4HX": (AUCTION, CALLS, "AP"),
    "10: the auction gives 5C, not 4HX": (AUCTION, CALLS, "5C *"),
    "10: the auction makes East declarer, not North": (AUCTION, "1S Pass", "Pass 1S Pass"),
    "10: '2Z' is not a call": (AUCTION, "2C", "2Z"),
    "10: '5C' comes after the auction has ended": (AUCTION, "Pass Pass Pass", "AP 5C"),
    "10: North deals, but East calls first": (AUCTION, '[Auction "N"]', '[Auction "E"]'),
    "10: West can't call 1C over 1NT": (
        AUCTION | {"contract": None, "result": None},
        *("2C", "1C", "4HX", "?"),
    ),
    "11: a comment opens with { and is never closed": (
        {"auction": BOARD.auction[:4]},
        *("2C", "2C {natural"),
    ),
    "14: the lead CK is in West's hand, but East is on lead": (LEAD, "CA", "CK"),
    "14: North declares, but West leads": (LEAD, '"E"]\nCA C5 C2 H2', '"W"]\nCK'),
    "14: 'C1' is not a card": (LEAD, "CA", "C1"),
    "14: 'Est' is not a seat": ({}, '[Play "E"]', '[Play "Est"]'),
    "14: CA is led, but nobody is declarer": (
        dict.fromkeys(("contract", "declarer", "lead", "result")) | {"auction": ("Pass",) * 4},
        *(CALLS, "AP\n\n", "4HX", "Pass"),
    ),
    "17: 'N S 14' is not a double dummy result": ({}, "*", '*\n[OptimumResultTable ""]\nN S 14'),
}


@pytest.mark.parametrize(("problem", "change"), BAD_FIELDS.items(), ids=list(BAD_FIELDS))
def test_a_bad_field_costs_only_itself(read, salvage, problem, change):
    lost, *edits = change
    text = f"{changed(*edits)}\n{RECORD}{{a later comment}}"
    boards, (reported,) = salvage(text)
    assert boards == [replace(BOARD, **lost), RECORD_BOARD]
    assert reported.startswith(f"{problem} (")
    with pytest.raises(DataError) as caught:
        read(text)
    assert str(caught.value).endswith(f"boards:{problem}")


def test_an_unclosed_comment_swallows_no_tag(salvage):
    boards, (problem,) = salvage(changed("[Declarer", "{one\n[Declarer", "[Auc", "{two}\n[Auc"))
    assert (boards, problem[:19]) == ([BOARD], "7: a comment opens ")


@pytest.mark.parametrize("row", ["+ - - -", "- - - +", "- - - HA+"])
def test_the_result_of_play_that_is_to_go_on_is_not_final(read, row):
    assert read(changed("*", row, '"10"', '"1"')) == [replace(BOARD, result=None)]


@pytest.mark.parametrize(
    ("play", "won"), [("CA C5 C2 H2", 1), ("CA C5 C2 H2\n- - - -", 1), ("CA - - -", 0)]
)
def test_with_no_star_a_result_that_is_the_tricks_so_far_is_not_final(read, salvage, play, won):
    def saved_with(ending, result):
        return changed("CA C5 C2 H2\n*", play + ending, '"10"', f'"{result}"')

    boards, (problem,) = salvage(saved_with("", won))
    assert boards == [replace(BOARD, result=None)]
    assert "no closing *" in problem
    assert salvage(saved_with("", 10)) == ([BOARD], [])
    assert read(saved_with("\n*", won)) == [replace(BOARD, result=won)]


@pytest.mark.parametrize(("play", "so_far"), [("", "0"), ("CA C5 C2 H2", "EW 0 NS 1")])
def test_play_saved_before_the_lead_or_with_both_sides_tricks_has_no_result(salvage, play, so_far):
    (board,), (problem,) = salvage(changed("CA C5 C2 H2\n*", play, '"10"', f'"{so_far}"'))
    assert (board.contract, board.result) == (BOARD.contract, None)
    assert "no closing *" in problem


@pytest.mark.parametrize("play", ["CA C5 C2 H2", "CA - - -"])
@pytest.mark.parametrize("wrong", [Seat.E, Seat.S, Seat.W])
def test_the_auction_and_the_cards_outvote_both_tags(salvage, wrong, play):
    tags = '[Declarer "N"]', f'[Declarer "{wrong}"]', '[Play "E"]', f'[Play "{wrong.left}"]'
    boards, (problem,) = salvage(changed(*tags, "CA C5 C2 H2", play))
    assert boards == [BOARD]
    assert [str(card) for card in boards[0].play] == play.replace("-", "").split()
    assert problem.startswith(f"7: the auction makes North declarer, not {wrong.full_name}")
    assert problem.endswith("(kept without its Declarer tag)")


def test_a_play_tag_may_name_the_declarer_by_mistake(read):
    assert len(read(changed('[Play "E"]', '[Play "N"]'))[0].play) == 4


def rows(layout, table=TABLE, seats="NESW"):
    return "".join(
        layout.format(seat=name, strain=strain, tricks=table[strain][Seat[name]])
        for name in seats
        for strain in Strain
    )


HEADER = '[OptimumResultTable "Declarer;Denomination\\2R;Result\\2R"]\n'
ROW = "{seat} {strain} {tricks}\n"


@pytest.mark.parametrize(
    "tags",
    [
        '[DoubleDummyTricks "7bb947bb946223952139"]',
        '[Ability "N:7BB94 E:62239 S:7BB94 W:52139"]',
        '[DDResults "8777BBBBCBBBA9A94444"]',
        HEADER + rows(ROW),
        HEADER + rows(ROW, seats="WSEN") + "Generated 12 hands",
        HEADER + rows("{seat} {strain} {tricks} "),
        '[OptimumResultTable "-Result;Declarer;Denomination"]\n'
        + rows("{tricks} {seat} {strain}\n"),
        '[DoubleDummyTricks "fffff7bb9462239fffff"]\n' + HEADER + rows(ROW, seats="NW"),
    ],
)
def test_double_dummy_tables(read, tags):
    assert read(GAME + tags)[0].tricks == TABLE


def test_part_of_a_table_is_no_table(read):
    assert read(GAME + HEADER + rows(ROW, seats="NW")) == [BOARD]


@pytest.mark.parametrize("filler", [0, 1, 6])
def test_a_table_of_makeable_contracts_is_not_a_double_dummy_table(read, filler):
    makeable = [[tricks if tricks > 6 else filler for tricks in row] for row in TABLE]
    assert read(GAME + HEADER + rows(ROW, makeable)) == [BOARD]


@pytest.mark.parametrize("stars", ["", f'[DoubleDummyTricks "{"*" * 20}"]\n'])
@pytest.mark.parametrize("kept", [(), (1, 2, 3, 4)])
def test_zeros_for_what_was_not_analysed_are_no_table(read, stars, kept):
    zeros = [row if strain in kept else [0] * 4 for strain, row in enumerate(TABLE)]
    others = [f'[Deal "{deal}"]\n{HEADER}{rows(ROW)}' for deal in random_deals(25)]
    boards = read("\n".join([GAME + stars + HEADER + rows(ROW, zeros), *others]))
    assert [board.tricks for board in boards] == [None] + [TABLE] * 25


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ('[Ability "N:8BB94"]\n' + HEADER + rows(ROW), "give North both 7 and 8 tricks in NT"),
        (HEADER + "N S 14", "'N S 14' is not a double dummy result"),
    ],
)
def test_bad_tables(read, tags, cause):
    with pytest.raises(DataError, match=cause):
        read(GAME + tags)
