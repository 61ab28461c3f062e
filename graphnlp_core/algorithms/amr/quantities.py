"""Numbers, measures and dates."""

import re
from decimal import Decimal

from graphnlp_core.algorithms.amr.draft import Concept, concept, constant
from graphnlp_core.algorithms.amr.lexicon import table, words
from graphnlp_core.algorithms.amr.tokens import Token
from graphnlp_core.formats.penman import quoted


def _numbered(listing: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(listing.split())}


_CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
_MONTHS = _numbered(
    "january february march april may june july august september october november december", 1
)
_DIGITS = re.compile(r"([0-9]{1,3}(,[0-9]{3}){1,6}|[0-9]{1,18})(\.[0-9]{1,9})?")
_DATE_ROLES = table(
    weekday="monday tuesday wednesday thursday friday saturday sunday",
    dayperiod="morning afternoon evening night",
    season="summer autumn winter",
)
UNITS = table(
    temporal_quantity="second minute hour day week month year decade century",
    distance_quantity="inch foot yard mile meter metre kilometer kilometre km cm",
    mass_quantity="gram kilogram kg ton tonne ounce",
    volume_quantity="liter litre gallon",
    monetary_quantity="dollar euro pound cent yen franc",
)
CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen"}
TIME_NOUNS = words(
    "time moment instant second minute hour day week month year decade century today tomorrow"
    " yesterday tonight noon midnight dawn dusk sunset sunrise spring weekend"
)


def _value(parts: list[Token]) -> str | None:
    total = group = Decimal(0)
    for part in parts:
        if _DIGITS.fullmatch(part.form):
            group += Decimal(part.form.replace(",", ""))
        elif part.form in _SCALES:
            group = (group or 1) * Decimal(_SCALES[part.form])
            if _SCALES[part.form] > 100:
                total, group = total + group, Decimal(0)
        elif all(piece in _CARDINALS for piece in part.form.split("-")):
            group += sum(_CARDINALS[piece] for piece in part.form.split("-"))
        else:
            return None
    return f"{(total + group).normalize():f}"


def number(token: Token) -> Concept:
    """Reads "two hundred" or "3.5 million" as one constant."""
    parts = [token]
    for part in parts:
        inner = part.all("compound", "nummod", "flat")
        parts += [child for child in inner if child.upos == "NUM"]
    parts.sort(key=lambda part: part.position)
    if sum(part.form[0].isdigit() for part in parts) > 1:
        parts = [token]
    return constant(_value(parts) or quoted(" ".join(part.text for part in parts)), *parts)


def ordinal(token: Token) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,9})(st|nd|rd|th)", token.form)
    return int(digits[1]) if digits else _ORDINALS.get(token.form)


def _date_field(token: Token) -> tuple[str, int] | None:
    if token.form in _MONTHS and token.text[0].isupper() and token.upos in ("PROPN", "NOUN"):
        return "month", _MONTHS[token.form]
    if re.fullmatch(r"(1[0-9]|20)[0-9]{2}", token.form):
        return "year", int(token.form)
    day = int(token.form) if re.fullmatch("[0-9]{1,2}", token.form) else ordinal(token)
    return ("day", day) if day and day <= 31 else None


def date(token: Token) -> Concept | None:
    """A date-entity for "4 July 1776", "in 1903", "Monday" or "the morning"."""
    if token.lemma in _DATE_ROLES and not token.all("nummod"):
        entity = concept("date-entity", token)
        return entity.add(_DATE_ROLES[token.lemma], concept(token.lemma, token))
    if not _date_field(token):
        return None
    parts = [token]
    for part in parts:
        inner = part.all("compound", "nummod", "flat", "nmod", "appos", "amod")
        parts += [child for child in inner if child.marker in ("", "of") and _date_field(child)]
    fields = {found[0]: (found[1], part) for part in parts if (found := _date_field(part))}
    is_year = "year" in fields and token.relation in ("obl", "nmod", "conj") and token.marker
    if "month" not in fields and not is_year:
        return None
    entity = concept("date-entity", *(part for _, part in fields.values()))
    for role, (value, part) in fields.items():
        entity.add(role, constant(str(value), part))
    return entity


def measure(token: Token) -> Concept | None:
    """A quantity such as "three days" or "$5", whose number is attached like any other."""
    unit = CURRENCIES.get(token.form, token.lemma)
    if unit not in UNITS or not token.all("nummod"):
        return None
    return concept(UNITS[unit], token).add("unit", concept(unit, token))
