import pytest

from gitmem.text.dates import day_number
from gitmem.text.terms import letters, stem, stems


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("use", "using", True),
        ("status", "statuses", True),
        ("HTTPServer", "http_server", True),
        ("listURLs", "list url", True),
        ("React", "reaction", False),
        ("données", "don es", False),
    ],
)
def test_forms_of_one_word_have_the_same_stems(one, other, is_same):
    assert (stems(one) == stems(other)) == is_same


@pytest.mark.parametrize("word", ["retry", "retries", "hoping", "capabilities", "dying", "skies"])
def test_a_word_holds_the_letters_of_its_stem(word):
    assert letters(stem(word)) and letters(stem(word)) in word


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Sprint (2026-03-04)", 20260304),
        ("2026年3月4日", 20260304),
        ("4th March 2026", 20260304),
        ("Mar 4, 2026", 20260304),
        ("24.03.2026", 20260324),
        ("03/24/2026", 20260324),
        ("March 2026", 20260300),
        ("Port 2026", 0),
    ],
)
def test_a_date_is_read_in_any_spelling(text, day):
    assert day_number(text) == day
