"""What AMR's guidelines do with English function words."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def table(**listings: str) -> dict[str, str]:
    """Maps each listed word to its key. An underscore is a hyphen in keys, a space in words."""
    return {
        word.replace("_", " "): key.replace("_", "-")
        for key, listing in listings.items()
        for word in listing.split()
    }


PRONOUNS = table(
    i="i me my mine myself",
    you="you your yours yourself yourselves",
    he="he him his himself",
    she="she her hers herself",
    it="it its itself",
    we="we us our ours ourselves 's",
    they="they them their theirs themselves",
)
RELATIVES = words("that which who whom whose where when why")
QUESTION_WORDS = words("what which who whom whose where when why how")
ARTICLES = words("a an the")
NEGATIONS = words("not never no neither nor")
SYNONYMS = table(this="these", that="those", ever="never", percentage_entity="% percent")
MODALS = table(
    possible_01="can could may might perhaps maybe possibly",
    obligate_01="must",
    recommend_01="should ought",
)
# Verbs and adjectives that are modals before an infinitive: "has to go".
SEMI_MODALS = table(possible_01="able unable", obligate_01="have")
CONJUNCTIONS = table(contrast_01="but yet however", cause_01="so therefore thus for hence") | {
    "or": "or"
}
INTERJECTIONS = words("oh ah wow alas hum hmm ugh ouch")
TITLES = words("mr mrs ms dr mr. mrs. ms. dr. mister doctor")

QUANTIFIERS = words("many much few several some little enough more most less lot")
ADVERB_ROLES = table(
    time="now then ever always already soon today tomorrow yesterday tonight once later early"
    " late recently finally eventually immediately before afterwards meanwhile forever when"
    " anymore currently previously formerly ago",
    frequency="often sometimes usually rarely seldom frequently occasionally twice",
    degree="very so quite rather too extremely completely entirely absolutely totally highly"
    " somewhat slightly fairly really altogether utterly more most less least much little",
    location="here there where everywhere somewhere anywhere nowhere elsewhere abroad nearby far",
    direction="away back down up forward backward ahead around out north south east west home",
    manner="how well fast hard together",
    mod="only merely simply nearly exactly certainly especially actually probably mainly mostly",
)
PREPOSITION_ROLES = table(
    location="in on at within upon throughout",
    destination="to into onto",
    direction="toward towards",
    source="from out_of off",
    path="through across along via",
    instrument="with",
    beneficiary="for",
    topic="about concerning regarding",
    manner="by without",
    time="during",
    concession="despite in_spite_of",
    example="such_as including",
)
# These are concepts themselves: "under the table" is :location (under :op1 table).
PREPOSITION_CONCEPTS = table(
    location="under over above below behind near beside between among around inside outside"
    " beneath beyond next_to",
    time="before after since until till",
)
CLAUSE_ROLES = table(
    condition="if unless provided",
    time="when while as once whenever as_soon_as",
    purpose="to in_order_to so_that so for so_as_to for_to",
    concession="although though even_though despite",
    manner="by without",
    topic="about of",
)
# These are frames: (frame, the role of what is described, the role of the phrase).
_CAUSE, _RESEMBLE = ("cause-01", "ARG1", "ARG0"), ("resemble-01", "ARG1", "ARG2")
MARKER_FRAMES = {
    **dict.fromkeys(("because", "because of", "due to", "thanks to", "why"), _CAUSE),
    **dict.fromkeys(("like", "as if", "as though"), _RESEMBLE),
    "instead of": ("instead-of-91", "ARG1", "ARG2"),
    "except": ("except-01", "ARG2", "ARG1"),
    "according to": ("say-01", "ARG1", "ARG0"),
}

BODY_PARTS = words("arm back ear eye face finger foot hair hand head heart leg mouth neck nose")
RELATIONS = words(
    "aunt brother colleague cousin daughter enemy father friend grandfather grandmother husband"
    " mother neighbor neighbour parent sister son uncle wife"
)
OFFICES = words("ceo chairman director governor mayor minister president secretary senator")
