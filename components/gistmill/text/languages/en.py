"""English."""

import Stemmer

from gistmill.text.languages.base import Language, PatentHeadings, StopRules, word_set
from gistmill.text.languages.document_cues import (
    CAPTION_NUMBER,
    DIVISION_NUMBER,
    METADATA_MARK,
    DocumentCues,
)
from gistmill.text.languages.en_editing import CLAUSES, CONTEXT, FURNITURE
from gistmill.text.languages.tagger import Tagger

# Words

_STOP_WORDS = """
a about above after again against all also am an and any are aren as at be because been before
being below between both but by can could couldn d did didn do does doesn doing don down during
each few for from further had hadn has hasn have haven having he her here hers herself him himself
his how i if in into is isn it its itself just ll m may me might more most must my myself no nor
not now of off on once only or other our ours ourselves out over own re s said same say says shall
she should shouldn so some such t than that the their theirs them themselves then there these they
this those through to too under until up upon ve very was wasn we were weren what when where which
while who whom whose why will with would wouldn you your yours yourself yourselves
"""


def _stem(word: str) -> str:
    # A Snowball stemmer keeps state, so threads can't share one.
    return Stemmer.Stemmer("english", 0).stemWord(word)


# Sentences

_TITLES = """
Adm Amb Atty Brig Capt Cmdr Col Cpl Det Dr Drs Fr Ft Gen Gens Gov Govs Hon Insp Lieut Lt Maj Messrs
Mlle Mme Mr Mrs Ms Msgr Mt Mx Pfc Pres Prof Profs Pvt Rep Reps Rev Rt Sen Sens Sgt Spc Supt
"""
_CONNECTIVES = "Cf E.g I.e cf e.g eg i.e ie v viz vs"
_BEFORE_NUMBER = """
App Apt Art Ch Chap Eq Eqn Eqs Est Ex Ext Fig Max Min NO No Nos Op Para Prop Pt Ref Refs Rm Rs Rte
Sec Sect Std Tab Tel Ver Vols
b c ca ch chap d eq eqn est ext fig figs fl no nos op p para pg pgs pp pt r ref tel ver vol vols
"""
_ABBREVIATIONS = """
Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Thu Thur Thurs Fri
Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Mont Neb Nev Okla Pa Tenn Mo Va Vt Wis Wyo
Assn Assoc Ave Blvd Bros Co Corp Dept Esq Govt Hwy Inc Jr Ltd Pte Pty Rd Sr St Ste Univ
Acad Appl Biochem Biol Chem Ed Eds Engl FIG FIGS Figs Int Intl Lett Med Mfg Natl Pat Ph Phys Proc
Publ Res Sci Ser Soc Vol
DR GEN GOV MR MRS PROF REP SEN ST
al approx dept ed eds esp etc excl govt incl resp
"""
# Words that are far likelier to open a sentence than to continue a name.
_OPENERS = """
About According Additionally After Afterwards Again All Almost Also Although Among An And Another
Any Are As At Because Before Both But By Can Consequently Could Currently Despite Did Do Does During
Each Earlier Even Eventually Every Few Finally For From Further Furthermore Given Had Has Have He
Hence Her Here His How However If In Indeed Instead Is It Its Just Last Later Let Like Many Maybe
Meanwhile More Moreover Most Much My Neither Nevertheless Next Nobody None Nor Not Nothing Now Of
Often On Once One Only Or Other Others Our Over People Perhaps Please Several She Should Similarly
Since So Some Sometimes Soon Still Such That The Their Then There Therefore These They This Those
Though Three Thus To Today Two Under Unfortunately Unless Unlike Until Was We Were What When Where
Whether Which While Who Why With Within Without Would Yes Yesterday Yet You Your
"""
_OPENING = r"[)\]]? *[“‘\"'(]?"
_CAPITAL = rf"{_OPENING}\p{{Lu}}"
_OPENER = rf"{_OPENING}(?=[A-Z])(?:{'|'.join(_OPENERS.split())}|Mrs?|Ms|(?:A|I|No)(?!\.))(?![\w-])"
_PLURAL_SUBJECT = r" [A-Z][a-z]+[^\Ws]s (?:are|had|have|said|say|were|will|[a-z]+ed)\b"
_LABEL = "appendix|class|exhibit|grade|group|hepatitis|option|part|phase|plan|point|type|vitamin"
_DAY_OR_ZONE = r" (?:[A-Z][a-z]+day|[A-Z]{1,4}T|UTC|Eastern|Central|Pacific|[A-Z][a-z]+\.? \d)\b"
_ENDS_ANYWAY = (
    ("", _OPENER),
    (r"\b(?:across|from|in|into|left|outside|to) the U\.[SK]", _PLURAL_SUBJECT),
    (r"\betc", _CAPITAL),
    (r"\b(?:answered|or|said|says?|voted?) no", ""),
    (r"\b[ap]\.m", rf"(?!{_DAY_OR_ZONE}){_CAPITAL}"),
    # A letter that is no initial: Plan B, 20° C, 5 V, World War I, "so did I".
    (rf"(?:\b(?i:{_LABEL}) |° ?|\d )[A-Z]|\b(?:War|[a-z]+) I", rf"{_CAPITAL}(?!\.)"),
)

_SAID = (
    "added|adds|answered|asked|asks|called|cried|demanded|exclaimed|explained|explains|joked"
    "|laughed|muttered|recalled|recalls|replied|replies|said|says|screamed|shouted|shouts|tweeted"
    "|whispered|wondered|writes|wrote|yelled"
)
_NAME = r"(?:[A-Z][\w.'’-]{0,30} ){1,4}"
_HOW = r"\w+ly|again|as|at|from|in|of|on|to|when|with|(?:me|him|her|us|them)\b"
# Who spoke, after a quotation.
_SPEAKER = (
    rf"(?<=[”’\"']) {_NAME}(?:added|ask|said|says?|wrote)\."
    # A question or an exclamation keeps its own mark where a statement would have a comma.
    rf"|(?<=[?!…][”’\"']) (?!(?:Everyone|He|It|Nobody|She|They|We) ){_NAME}"
    rf"(?:told |(?:{_SAID})(?:\.|, [a-z]| (?:{_HOW})\b))"
)
STOP_RULES = StopRules(
    before_name=word_set(f"{_TITLES} {_CONNECTIVES}"),
    before_number=word_set(_BEFORE_NUMBER),
    abbreviations=word_set(_ABBREVIATIONS),
    ends_anyway=_ENDS_ANYWAY,
    after_quote=_SPEAKER,
    always_capitalized=word_set("I"),
)

# Documents

_DOCUMENT_CUES = DocumentCues(
    caption=rf"(?i:fig(?:ure|[.．])|table|chart|algorithm){CAPTION_NUMBER}",
    division=rf"(?:Article|(?:Subs|S)ection|Chapter|Part|Appendix){DIVISION_NUMBER}",
    run_in_heading=(
        r"(?:\d{1,2}(?:\.\d{1,2})+\.?|(?:Article|Section) [\dIVX.]+) [A-Z][\w-]{2,}"
        r"(?:,? (?:[A-Z][\w-]+|and|by|for|in|of|on|or|the|to|with)){,10}\. (?=[A-Z])"
    ),
    metadata=rf"(?i:key ?words|index terms|doi){METADATA_MARK}",
    credit=r"\(?(?:Photo(?:graph)?|Image|Picture) (?:by|courtesy) ",
    references="references|bibliography|works cited",
    one_word_heading="Abstract|Summary",
    numbered_step="Step|Chapter|Part",
    conjunction="and|or",
    note_label=(
        "original title|(?:photo(?:graph)?|image|picture)s?(?: credits?)?|credit|video|you are here"
    ),
    before_page_number="page",
    before_page_count="of",
)
_HEADING_END = r"[\s\d.]*(?:$|:)"
_PATENT_HEADINGS = PatentHeadings(
    invention=(
        r"(?:(?:brief |objects? and )?summary(?: and objects?)?(?: of (?:\w+ ){0,5}\w+)?"
        rf"|(?:disclosure|statements?|brief description) of (?:the )?invention){_HEADING_END}"
    ),
    after_invention=(
        r"(?:(?:(?:brief |short )?description|detailed \w+)(?: of [\w ()]{1,60})?"
        r"|best modes? [\w ]{1,50}|drawings|figures|background[\w ]{0,30}|claims)"
        rf"{_HEADING_END}"
    ),
)

ENGLISH = Language(
    code="en",
    stop_words=word_set(_STOP_WORDS),
    stem=_stem,
    tagger=Tagger("textblob.en", "tag", ("NN", "VB", "JJ", "CD", "FW")),
    stop_rules=STOP_RULES,
    longest_quote=100,
    elisions="em|til|till|cause|n|tis|twas|bout|round",
    furniture=FURNITURE,
    context=CONTEXT,
    clauses=CLAUSES,
    document_cues=_DOCUMENT_CUES,
    patent_headings=_PATENT_HEADINGS,
)
