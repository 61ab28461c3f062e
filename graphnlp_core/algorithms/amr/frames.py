"""PropBank frames for common English words. Any other verb gets sense 01, with ARG0 and ARG1."""

from graphnlp_core.algorithms.amr.lexicon import table, words


def _by_lemma(listing: str) -> dict[str, str]:
    return {frame[:-3]: frame for frame in listing.split()}


VERBS = _by_lemma(
    "act-02 bear-02 bore-02 break-down-12 carry-out-03 clean-out-03 come-out-09 come-up-13"
    " concern-02 cross-02 cry-02 differ-02 do-02 exercise-02 find-out-03 get-away-08 give-up-07"
    " go-02 go-back-19 go-on-15 go-out-17 grow-up-04 have-03 jump-03 leap-03 leave-11 lie-07"
    " light-04 lose-02"
    " meet-03 pass-03 perform-02 pick-up-04 prepare-02 put-out-09 recall-02 recognize-02 rule-03"
    " run-02 save-02 set-out-07 set-up-03 shoot-02 shut-up-06 sigh-02 sit-down-02 sound-02"
    " stand-up-07 take-away-05 take-up-13"
)
# With a clause or an adjective after them: "made her laugh", "looks old".
VERBS_WITH_COMPLEMENT = _by_lemma("make-02 look-02 keep-02 get-03")
ADJECTIVES = _by_lemma(
    "alike-05 awake-03 bad-07 beautiful-02 black-04 blind-02 busy-01 clear-06 close-10 complete-02"
    " crazy-03 deep-02 dry-08 easy-05 empty-02 equal-01 free-04 fresh-04 glad-02 good-02 green-02"
    " happy-01 high-02 important-01 kind-01 long-03 new-01 perfect-02 polite-01 possible-01"
    " powerful-02 quick-02 quiet-04 rare-02 ready-02 real-04 reasonable-02 red-02 responsible-03"
    " right-06 sad-02 safe-01 same-01 serious-02 short-07 simple-02 single-02 slow-05 special-02"
    " strong-02 sure-02 sweet-05 thick-03 true-01 unique-01 useful-05 weak-02 white-03 wide-02"
    " wonderful-03 wrong-04 yellow-02"
) | table(
    fear_01="afraid",
    sleep_01="asleep",
    die_01="dead",
    differ_02="different",
    hunger_01="hungry",
    thirst_01="thirsty",
    pride_01="proud",
    tire_01="tired",
    interest_01="interesting interested",
    need_01="necessary",
    succeed_01="successful",
    shame_01="ashamed",
    anger_01="angry",
    live_01="alive",
)
NOUNS = {
    noun: f"{noun}-01"
    for noun in words(
        "answer attack attempt change claim control damage demand dream effort fear help hope"
        " increase journey laugh love need plan promise question reply report request research"
        " review search sleep smile study support talk test thirst use visit walk war work"
    )
} | table(
    admire_01="admiration",
    agree_01="agreement",
    analyze_01="analysis",
    arrive_01="arrival",
    believe_01="belief",
    choose_01="choice",
    decide_01="decision",
    depart_01="departure",
    describe_01="description",
    destroy_01="destruction",
    develop_02="development",
    die_01="death",
    discover_01="discovery",
    discuss_01="discussion",
    educate_01="education",
    elect_01="election",
    explain_01="explanation",
    fail_01="failure",
    grow_01="growth",
    important_01="importance",
    improve_01="improvement",
    invest_01="investment",
    investigate_01="investigation",
    laugh_01="laughter",
    mean_01="meaning",
    move_01="movement",
    pay_01="payment",
    produce_01="production",
    protect_01="protection",
    reduce_01="reduction",
    succeed_01="success",
)
# A teacher is a person who is ARG0 of teach-01.
DOERS = table(
    teach_01="teacher",
    research_01="researcher",
    work_01="worker",
    write_01="writer",
    read_01="reader",
    lead_02="leader",
    drive_01="driver",
    farm_01="farmer",
    hunt_01="hunter",
    explore_01="explorer",
    travel_01="traveler traveller",
    visit_01="visitor",
    own_01="owner",
    play_01="player",
    study_01="student",
    invest_01="investor",
    sing_01="singer",
    vote_01="voter",
)

SPEECH = words("say ask answer reply add think tell cry demand explain repeat write note continue")
# Their subject undergoes the event and is ARG1. For the second list, only with no object.
UNDERGOERS = words(
    "appear arrive become come consist die differ disappear emerge exist fall happen last lie"
    " look-02 mean occur remain resemble rise seem sit sit-down sound stand stay go-on tend"
)
CHANGES = words(
    "begin break change close continue decrease drop end grow hurry improve increase melt move"
    " open rest return spread start stop turn"
)
ACTIVE_ADJECTIVES = words("fear-01 sleep-01 hunger-01 thirst-01 pride-01 kind-01 responsible-03")
# Their subject is no argument of theirs, only of their complement: "seems to sleep".
RAISING = words("seem appear tend happen")
# The role of a verb's complement clause, where it is not ARG1.
COMPLEMENT_ROLES = table(ARG2="become order obligate force dare persuade urge call name mean reply")
# The role of a preposition's object, by "lemma preposition".
PREPOSITION_ARGUMENTS = table(
    ARG1="look_at look_for listen_to think_of think_about talk_about speak_of dream_of care_for"
    " care_about belong_to depend_on rely_on believe_in laugh_at gaze_at ask_for hope_for work_on"
    " reply_to agree_on agree_to know_of know_about focus_on stare_at fear_of responsible_for",
    ARG2="say_to give_to send_to show_to tell_to talk_to talk_with speak_to explain_to sell_to"
    " bring_to put_in put_on put_into wait_for use_for differ_from protect_from take_from buy_from"
    " learn_from ask_of same_as close_to add_to consist_of lead_to move_to fill_with sit_on"
    " good_for important_to seem_to write_to compare_with compare_to provide_to stand_on"
    " agree_with",
    ARG3="come_from go_from return_from fall_from pay_for",
    ARG4="go_to go_into come_to come_into arrive_at arrive_in arrive_on return_to"
    " travel_to fall_to",
)


def stem(frame: str) -> str:
    """A frame without its sense number."""
    return frame[:-3] if is_frame(frame) else frame


def is_frame(label: str) -> bool:
    return label[-3:-2] == "-" and label[-2:].isdigit() and label[0].isalpha()
