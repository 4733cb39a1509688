"""A number is its value, with its sign, its scale and its unit."""

import pytest

from wsmd_metric.claims.verdicts import LIKELY
from wsmd_metric.text.document import sentences_of
from wsmd_metric.text.quantities import quantities_in

# A reference, the same in other words, and another value.
QUANTITIES = [
    (
        "The deal is worth $2.4B.",
        "The deal is worth 2,400 million dollars.",
        "The deal is worth $2.4 million.",
    ),
    (
        "The city has three million people.",
        "The city has 3,000,000 people.",
        "The city has three billion people.",
    ),
    ("The film lasts 120 minutes.", "The film lasts two hours.", "The film lasts three hours."),
    ("The trail is five km long.", "The trail is 5,000 m long.", "The trail is five miles long."),
    ("The shelf is 12 in wide.", "The shelf is one foot wide.", "The shelf is 12 cm wide."),
    ("The parcel weighs 2 lbs.", "The parcel weighs 32 ounces.", "The parcel weighs 2 kg."),
    ("Take 500 mcg a day.", "Take 0.5 mg a day.", "Take 500 mg a day."),
    ("The laser emits 5 mW.", "The laser emits 5 milliwatts.", "The laser emits 5 MW."),
    ("The line carries 100 Mb/s.", "The line delivers 100 Mb/s.", "The line carries 100 MB/s."),
    (
        "The storm damaged 2,000 homes.",
        "The storm damaged two thousand homes.",
        "The storm damaged 200 homes.",
    ),
]


@pytest.mark.parametrize(("reference", "equal", "other"), QUANTITIES)
def test_an_equal_quantity_agrees_and_another_contradicts(default, strict, reference, equal, other):
    right, wrong = default.similarities([equal, other], [reference] * 2)
    assert right > wrong
    scores = strict.score([equal, other], [reference] * 2)
    assert scores.similarities[0] > scores.similarities[1]
    assert scores.contradictions[0] < LIKELY < scores.contradictions[1]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tickets cost 5€-10€.", "Tickets cost between 5€ and 10€."),
        ("Expect 20°–25° today.", "Expect between 20° and 25° today."),
        ("The Ту-154 landed in Oslo at noon.", "The Ту 154 aircraft landed in Oslo at noon."),
    ],
)
def test_the_dash_of_a_range_or_a_name_is_no_minus(strict, first, second):
    assert strict.score([first], [second], quiet=True).contradictions[0] < LIKELY


@pytest.mark.parametrize(
    ("first", "second", "are_equal"),
    [
        ("0.500", "0.5", True),
        ("About 3.50 kg", "About 3.5 kg", True),
        ("It costs 1,250 euros.", "It costs 1250 euros.", True),
        ("See section 3.10 for this.", "See section 3.1 for this.", False),
        ("Use Python 3.10 here.", "Use Python 3.1 here.", False),
        ("Tell US about it.", "Tell us about it.", False),
        ("Tell us about it.", "tell us about it.", True),
    ],
)
def test_spellings(default, first, second, are_equal):
    assert (default.similarities([first], [second])[0] > 0.999) == are_equal


@pytest.mark.parametrize(
    ("first", "second"), [("2,000", "200"), ("3,000", "5,000"), ("three million", "three billion")]
)
def test_a_finding_quotes_the_number_as_it_was_written(default, first, second):
    why = default.explain(f"The storm damaged {first} homes.", f"The storm damaged {second} homes.")
    assert why.findings[0].texts[0] in first and why.findings[0].texts[1] in second
    assert why.findings[0].kind == "replaced"


def test_a_fraction_is_its_value(default, strict):
    answers, references = ["Add 0.5 cup of milk.", "Add 1/4 cup of milk."], ["Add 1/2 cup of milk."]
    for scorer in (default, strict):
        right, wrong = scorer.similarities(answers, references * 2)
        assert right == 1 and wrong < 0.7
    assert strict.score(answers, references * 2).contradictions.round().tolist() == [0, 1]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("He tested negative three times.", "Three tests were negative."),
        ("Between one hundred and two hundred came.", "Between 100 and 200 came."),
        ("It has a million and a half users.", "It has 1.5 million users."),
        ("It has 5m users.", "It has 5 million users."),
        ("It has 50k users.", "It has 50,000 users."),
        ("Use 0.5M NaCl.", "Use 0.5 M NaCl."),
        ("It melts at 273.15K.", "It melts at 273.15 K."),
        ("Use 5m cables.", "Use cables of 5 metres."),
        ("Take .5 mg.", "Take 0.5 mg."),
        ("We close at 5 pm.", "We close at 17:00."),
        ("We close at 5:30.", "We close at 5:30 pm."),
        ("It takes 1 hour 30 minutes.", "It takes 90 minutes."),
        ("It took 2 decades.", "It took 20 years."),
        ("It costs $0.50.", "It costs 50 cents."),
        ("It costs 20 pounds.", "It costs £20."),
        ("It makes 2 GWh.", "It makes 2,000 MWh."),
        ("It holds 1024 MB.", "It holds 1 GB."),
        ("The rate is 35%.", "The rate is 0.35."),
        ("\\boxed{42}", "42"),
        ("It ends on 2023-07-05.", "It ends on July 5th, 2023."),
        ("It was minus 5 outside.", "It was -5 outside."),
    ],
)
def test_equal_values(strict, first, second):
    scores = strict.score([first], [second])
    assert scores.contradictions[0] < LIKELY and scores.similarities[0] > 0.4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Take .5 mg.", "Take 5 mg."),
        ("You get $20 off.", "You get 20% off."),
        ("It is 100 °F.", "It is 40 °C."),
        ("It ends on 2023-07-05.", "It ends on 7 May 2023."),
        ("It must be < 10.", "It must be <= 10."),
        ("We close at 5 pm.", "We close at 05:00."),
    ],
)
def test_unequal_values(strict, first, second):
    assert strict.score([first], [second]).contradictions[0] > LIKELY


@pytest.mark.parametrize(
    ("lang", "typed", "read"),
    [
        ("en", "our loved ones, tens of them, on 05/07/2023", None),
        ("en", "from 3-5 March 2020 to 25/12/2023", "from 3-5 March 2020 to 25 December 2023"),
        ("en", "half an hour, or an hour and a half", "0.5 hour, or 1.5 hour"),
        ("es", "2 mil millones, un 20 por ciento", "2000000000, un 20 por ciento"),
        ("fr", "20 pour cent", None),
        ("zh", "1亿2000万元", "120000000元"),
        ("ar", "٣٫٥", "3.5"),
    ],
)
def test_a_value_is_rewritten_only_if_it_is_certain(lang, typed, read):
    assert sentences_of(typed, lang) == [read or typed]


def test_a_russian_year_is_no_weight():
    assert [one.unit for one in quantities_in("в 2020 г. было", "ru", ",")] == [None]
