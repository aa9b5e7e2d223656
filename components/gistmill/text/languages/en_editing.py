"""English cues for furniture, context and clauses. editing_cues.py says what each one means."""

from gistmill.text.languages.base import word_set
from gistmill.text.languages.editing_cues import (
    ClauseCues,
    ContextCues,
    Cue,
    FurnitureCues,
    any_of,
)
from gistmill.text.scripts import CAPITALS

_WEEKDAY = "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}\.?"
_DATE = rf"(?:{_MONTH} \d\d?|\d\d? {_MONTH})(?:,? \d{{4}})?"

# Furniture

_WORD = rf"[{CAPITALS}][\w.'’-]*+"
_NAME = rf"{_WORD}(?: (?:(?:al|da|de|del|do|es|la|of|on|the|upon|van|von) )?{_WORD}){{0,4}}"
_ALL_CAPS = rf"[{CAPITALS}]{{2}}[{CAPITALS}.'’/-]*+(?: [{CAPITALS}.'’/-]{{2,}}+){{0,4}}"
_WHERE_AND_WHEN = rf"{_NAME}(?:(?:, |/)(?:{_DATE}|{_NAME})){{0,3}}(?: {_DATE})?"
_DASH = r" *(?:--+|[–—―]|- |: )\s*"
_OUTLET = r"(?:\([^()\n]{2,40}\)|/PRNewswire[\w-]*/)"
_AGENCY = any_of("AAP, AFP, ANI, AP, Bloomberg, CNN, DPA, dpa, IANS, PTI, Reuters, UPI, Xinhua")
_BYLINE = rf"(?:By|BY|Words by|Written by|Story by) {_NAME}(?:(?:, | and | & | for ){_NAME})*"
_LINK_LABEL = (
    r"(?i:advertisement|also read|also see|caption|correction|don't miss|editor['’]s note|gallery"
    r"|listen|more|opinion|photos|read(?: also| more| next)?|recommended|related(?: \w+)?"
    r"|see also|see more|source|tags|timeline|video|watch)"
)

FURNITURE = FurnitureCues(
    dateline=Cue(
        rf"(?:{_WHERE_AND_WHEN},? *(?:--)?)?{_OUTLET}{_DASH}(?![a-z ])",
        rf"[^().\n]{{0,45}}\({_AGENCY}\) *(?:--+|[–—―])\s*",
        # With no dash: "Tokyo (CNN)Police say", unlike "Acme (ACM) rose".
        rf"(?:{_WHERE_AND_WHEN} *)?{_OUTLET}(?=[\w\"“'‘$#])",
        rf"(?:{_WHERE_AND_WHEN} *)?\({_AGENCY}\) +(?![a-z])",
        rf"(?:{_WHERE_AND_WHEN} )?{_AGENCY}\)?{_DASH}(?![a-z ])",
        rf"\([{CAPITALS}][^()\n]{{1,30}}\) +(?=[{CAPITALS}\"“])(?<!\(.\) )",
        # With no outlet: "SEOUL, South Korea — ", "NEW DELHI: ", "Kabul, Afghanistan – ".
        rf"(?={_ALL_CAPS}[, :–—-]){_WHERE_AND_WHEN} *(?:--+|[–—―]|- )\s*(?![a-z ])",
        rf"(?!(?:NOT|NEVER|DO|WARNING|CAUTION|DANGER|FALSE|{_LINK_LABEL})\b){_ALL_CAPS}(?<=[A-Z]{{4}})"
        rf"(?:, (?:{_DATE}|{_NAME})){{0,2}}: (?=[{CAPITALS}][a-z ])",
        rf"{_NAME}(?:, {_NAME})?(?:,? {_DATE})? (?:--|[–—―]) (?=[{CAPITALS}])"
        r"(?![^.\n]* (?:--|[–—―]) )",
    ),
    sign_off=Cue(
        r"(?<=[.!?”\"]) *[(\[](?:AP Photo|Photo|Image|Reporting by|Writing by)[^()\n]*[)\]]\.?$",
        rf"(?<=[.!?”\"]) *\({_AGENCY}\)$",
    ),
    line=Cue(
        rf"\(?{_LINK_LABEL} ?[:|]",
        r"(?i:advertisement|sponsored content|share(?: this(?: \w+)?)?|read more|e-mail to a friend"
        r"|(?:story|article) continues below[\w ]*|continue reading[\w ]*"
        r"|scroll down for [\w ]+)\W*$",
        rf"{_BYLINE}(?:(?:, | ?\| ?| - )[{CAPITALS}][\w ,:|]{{0,60}})?(?<!\b[a-z]{{2}}ed)$",
        rf"(?!By {_MONTH}|By {_WEEKDAY}){_BYLINE}\.$",
        rf"(?i:(?:first |last )?(?:published|updated|posted|modified))(?: on| at)?:? "
        rf"(?:\d|{_MONTH} \d|{_WEEKDAY})[\w ,:./()-]{{0,45}}$",
        r"\(?(?:Additional r|R)eporting by |\(?(?:Writing|Editing|Edited) by [A-Z]",
        r"(?:Copyright (?:©|\(c\)|\d{4})|©)",
        r"(?:Click|CLICK|Tap) (?:here|HERE)|(?:Sign up|Subscribe) (?:for|to|now|here|today)\b",
        r"If you(?:'d| would) like to (?:receive|sign|subscribe)",
        r"(?:Follow|Like) (?:us|@|[\w .']{1,40} on (?:Twitter|Facebook|Instagram|X)\b)",
        r"(?:Download|Get) (?:our|the) [\w ]{0,25}(?:app|newsletter)\b",
        r"(?:Read|See|Watch) (?:the (?:full|original|whole)|more|how|why|what|photos|video)\b",
        r"The (?:opinions|views) (?:expressed )?(?:here|in this \w+) ",
        r"This (?:article|story|post) (?:has been updated|(?:was )?(?:first|originally))",
        r"(?:\[\d+\] )?(?:FIGS?\.|FIGURES?|Figs?\.|Figures?) ?\d[\w ,.()–-]{0,25}? "
        r"(?:is|are|(?:\w+ly )?(?:show|illustrate|depict|represent)s?)\b",
        r"FILE(?: PHOTO)? ?[-–—:]",
    ),
    credit=Cue(
        r"[(\[]?(?i:(?:file )?(?:photo|photograph|image|picture|illustration)s?(?: credits?)?"
        r"|credit) ?(?::|by |courtesy |/)",
        r"[(\[]?(?:AP Photo|REUTERS|AFP|EPA|Getty Images)(?: ?/| via |\)?\.?$)",
        r"(?=.{0,32}(?:/| via ))\(?[\w .]+(?:/| via )(?:AP|AFP|EPA|Reuters|Getty)\b[\w /]*\)?\.?$",
    ),
    phrases=(
        "contributed to this ",
        "contributed reporting",
        "ll rights reserved",
        "ll Rights Reserved",
        "our newsletter",
        "This material may not be",
    ),
)

# Context

_CONNECTIVE = any_of("""
Additionally, Also, Besides, Even so, Finally, For example, For instance, Further, Furthermore
However, In addition, In fact, In other words, In particular, In short, Indeed, Likewise, Meanwhile
Moreover, Nevertheless, Nonetheless, Of course, Separately, Similarly, So, Still, That said, Yet
Accordingly, Consequently, Hence, Therefore, Thus, Well, Okay, OK, Yeah, Um, Uh, Anyway
""")
_ANOTHER_ASPECT = (
    r"(?:In|According to|In accordance with) (?:yet |still )?(?:another|a further|a second"
    r"|a third) (?:\w+ )?aspect(?: of (?:the|this) (?:present )?\w+)?"
)
_TO_THIS_END = (
    r"(?:In order to|To) (?:accomplish|achieve|attain|overcome|solve) (?:th(?:is|ese)|the above"
    r"|the foregoing)[^,]{0,90}|To th(?:is|at) end"
)
# Openings that go on from the sentence just before.
_CONTINUATION = any_of("""
After all, By then, Each(?= \\w+ed)
After that, Afterwards?, Alternatively, As a result, At (?:that|the) (?:point|time), By contrast
Eventually, In contrast, In response, In return, In turn, Instead, Later, Next, Nor, On the other
Or, Otherwise, Rather, Since then, Soon, Then, Which, Yes, Neither of, Here, Others, The others?
The same, The latter, The former [a-z], The rest, The two, The pair, One of them, Some of them
""")
_PERIOD = "week|weekend|month|year|season|morning|afternoon|evening|spring|summer|fall|winter"
# After "the", these refer to something that was introduced earlier.
_REFERENT = any_of("""
accident, agency, attack, bill, blast, boy, case, child, club, company, couple, crash, deal
decision, department, event, family, film, fire, firm, girl, group, incident, investigation, lawsuit
letter, man, men, move, official, officer, organization, plan, plane, project, report, ruling
school, shooting, source, spokesman, spokeswoman, statement, storm, study, suspect, team, victim
video, woman, women
""")

_SIDE = "(?:far |second )?(?:left|right)|cent(?:re|er)"
# What people do in captions. Each takes an "s", hence "discusse".
_PHOTO_VERB = any_of("""
appear, arrive, attend, celebrate, discusse, gather, gesture, greet, hold, look, march, perform
pose, shake, sit, speak, stand, star, talk, walk, wave
""")

CONTEXT = ContextCues(
    connective=Cue(
        rf"(?:{_CONNECTIVE}|{_ANOTHER_ASPECT}|{_TO_THIS_END}) ?, ",
        r"(?:And|But|Yet)(?: yet)?,? (?!no |not |another |for (?!good))",
        r"So (?=(?:the|it|we|I|when|if)\b)",
    ),
    # Unless the name follows: "He is 90, but Tom Reed still rows."
    unexplained=Cue(
        r"^(?:He|She|They|His|Her|Their)\b(?!.* but [\w ,]{0,25}[A-Z]\w+ [A-Z])",
        r"^One (?:is|was) an? ",
    ),
    needs_previous=Cue(
        r"^(?:\w+,? )?(?:[Hh]e|[Ss]he|[Tt]hey|[Hh]is|[Hh]er|[Tt]heir|[Ii]ts)\b(?<![a-z]s they)"
        r"(?<![a-z]s their)",
        r"^It\b(?!['’]s been| is an? \w* ?(?:object|aim))",
        rf"^(?:That|These|Those(?! who)|Such|Both(?! [A-Z])|This(?! (?:{_PERIOD}|invention)))\b",
        r"^(?:Not only\b|[\w ]{1,40}, (?:her|his|their|they)\b)",
        r", (?:he|she|they|it) (?:said|says|added|adds|told|wrote|explained)\b",
        r"^(?:Of|With|For|Despite|Like) (?:that|this|these|those|them)\b|^Sure enough",
        r"^(?:In it|There|Sure),|^However [a-z]",
        r"^(?:\S+ ){1,6}\S+, meanwhile,",
        rf"^{_CONTINUATION}\b",
        # A pronoun with no name before it.
        r"^(?:After|Although|As|At|Because|Before|By|During|For|If|In|Now|On|Since|The|There"
        r"|Though|What|When|While|With|Police|\w+s said)\b(?:,? [a-z\d][\w'’-]*+){0,12}?,?"
        r" (?:he|she|him|his|her)\b",
        r"^(?:\w+ ){0,4}\w+, (?:he|she|they|it|this|that)\b",
        r"[\"”] (?:he|she|they|it) (?:told|wrote|sa(?:id|ys)|[a-z]+(?:ed|s))\b",
        r"^[A-Z]\w+: ",  # a turn of an interview
        r"^(?:\S+ ){1,12}(?:these|those(?! who| of| with| in| \w+ed)|such(?! as| that)"
        rf"|this(?! (?:{_PERIOD}|invention|past|coming))) [a-z]",
    ),
    cannot_open=Cue(
        r"^(?:Another|Other|Some|Many|Most|Now|Earlier|Among)\b",
        r"^The (?!present |invention|following|first |number )[a-z\d][\w-]++(?! of)",
        r"^(?:\S+ ){1,12}(?:also(?! known| called| referred| provides| relates)|the same)\b",
        rf" (?:however|though,|too\.|the latter|as well\.|added\.|there[.,]|the {_REFERENT}s?[.,])",
        r"^The [A-Z]\w+(?: [A-Z]\w+)?(?:an|crat|ese|ish) [a-z]+",  # "The Canadian said"
        r"^[^.]*\?$|^[\"“]|^(?:\S+ ){0,8}(?:I|[Ww]e|[Yy]ou|me|my)\b",
        rf"^{_WEEKDAY}['’]s ",
    ),
    bare_name=Cue(rf"^(?:Mr|Mrs|Ms|Dr)\.? {_WORD} [a-z]"),
    referent=Cue(rf"\AThe ({_REFERENT})s?\b(?! (?:of|that|who))"),
    caption=Cue(
        rf"[(\[](?:pictured|above|below|{_SIDE}|[LRC])[)\]]",
        rf", (?:pictured|{_SIDE}), ",
        r" (?:file photo\b|(?:is|are) pictured )",
        r"^(?:An? (?:\w+ )?view of|Pictured)\b",
        r"^(?:An?|This|The) (?:\S+ ){0,3}(?:sketch|photo|photograph|image|picture|map) shows\b",
        r"»$",
    ),
    # The present tense, for a time that is past.
    maybe_caption=Cue(
        rf"^(?=.{{1,170}}$)(?:\S+ ){{1,9}}?"
        rf"(?:{_PHOTO_VERB}s|(?<=s ){_PHOTO_VERB}|is seen|are seen) "
        rf"(?:as [A-Z]|.*\b(?:{_WEEKDAY}|(?:in|on) (?:{_MONTH} ?\d*\W|\d{{4}})))"
    ),
    not_caption=Cue(r" (?:said|says|told|will|to) "),
    titles=word_set("Mr Mrs Ms Dr Prof Sir Sen Rep Gov Gen Judge President Coach Officer"),
    first_person=word_set("i we my our"),
    patent_phrases=(
        "present invention",
        "his invention",
        "aspect of the invention",
        " embodiment",
        "THE INVENTION",
    ),
)

# Clauses

_SAYS = any_of("""
according, allege[ds]?, allegedly, apparently, believe[ds]?, claim(?:ed|s)?, citing, confirmed
announced, reported(?:ly)?, reports?, purportedly, said, says?, saying, told, tells, wrote, warned
has learned, argued?, suggests?, estimated?s?, (?:records|documents|data|figures) show(?:ed|s)?
""")
_NOT = (
    r"\b(?:no|not|never|nor|neither|none|nobody|nothing|without|cannot|den(?:y|ies|ied))\b|n['’]t"
)
_CONDITION = any_of("""
although, assuming, but, despite, except, however, if, instead, only, pending, provided, providing
rather, subject to, though, unless, until, whereas, whether, while, yet, as long as, depending, once
""")
_AUXILIARY = "is|are|was|were|has|have|had|will|would|can|could|may|might|must|does|did"
# Verbs of news that the pattern for "-ed" misses.
_COMMON_VERB = any_of("""
beat, became, began, bought, broke, brought, came, caught, chose, cut, drew, drove, fell, fled, flew
found, gave, got, grew, held, hit, kept, led, left, lost, made, met, paid, put, ran, rose, said
sank, sat, saw, says?, sent, set, shot, sold, spent, spoke, stole, stood, struck, threw, told, took
went, won, wrote, faces?, plans, wants?, remains?
""")
_VERB = rf"(?:{_AUXILIARY}|{_COMMON_VERB}|[a-z]{{2,}}ed)\b"

_ON_WEEKDAY = rf"(?:On |Early |Late )?{_WEEKDAY}(?: (?:morning|afternoon|evening|night))?, "
CLAUSES = ClauseCues(
    occasion=Cue(_ON_WEEKDAY),
    leading=Cue(
        _ON_WEEKDAY,
        rf"(?:(?:In|On) (?:{_DATE}|{_MONTH}(?: \d{{4}})?)|(?:This|Last) (?:{_PERIOD})), ",
        r"(?:Speaking|In an? (?:move|bid|effort|sign)|Amid|(?:\w+ ){1,3}(?:after|before)"
        r"|After|Following|During|Ahead of|With|Like|Last|As(?! of| long| an? )|From(?=[^,]* to )"
        r"|(?!Assuming|Barring|Provided)[A-Z][a-z]+"
        r"(?:ed (?:by|with)|ing (?:up|an?|the|his|her|its)))"
        r" [^,\"“]+, (?![^,]{1,30},)(?=(?:[Aa]n?|[Tt]he|[A-Z]\w+|[a-z]+(?<!s)s) )",
    ),
    trailing=Cue(
        r", (?:which|who|whose|where|with|including|an?|the|one of|its|his|her|their|and|as"
        r"|[a-z]{2,}ing|(?:just |shortly |(?:\w+ )?\w+s )?(?:after|before)"
        r"|amid|ahead of|in|on|at|when|part of) ",
        r" (?:--|[–—]) |—|; ",
        r" (?:(?:just |only )?(?:\w+ )?(?:hours|days|weeks|months|years) |just |shortly |soon )?"
        r"(?:after|before) ",
        r" (?:following|amid|during|ahead of|in connection with|in an? (?:bid|effort|move|case)) ",
        r" (?:as part of|thanks to|near|en route|in front of|because of|at an?|in what) ",
        rf" (?:(?:on|late|early) {_WEEKDAY}|(?:earlier this|last) (?:{_PERIOD}))\b"
        rf"(?!['’]| (?:to|that|{_VERB}))",
        rf" and (?={_VERB})",
        r" (?:as (?=(?:he|she|they|it) |(?:the|[A-Z])[\w ]+ [a-z]+(?:ed|s) )|in order to )",
        r"(?<=[a-z]{3})(?<![A-Z]\w{3})(?<![A-Z]\w{4}) (?:in|at) (?:\w+ern )?[A-Z]\w+"
        rf"(?:,? [A-Z]\w+)*(?:[.,]| on {_WEEKDAY}| {_WEEKDAY}| (?:after|last|this|when|as) )",
        r" (?:so that|(?:far )?(?:beneath|outside)|and about|with an?|whose) ",
    ),
    essential=Cue(
        rf"(?i:{_NOT}|\b{_CONDITION}\b)",
        # Unless what was said follows it, and so goes with it.
        rf"(?i)\b{_SAYS}\b(?! (?:that|it|he|she|they) )",
    ),
    negation=Cue(
        rf"(?i:{_NOT})",
        r"(?i)\b(?:only|few|first|last|ban(?:ned|s)?|illegal)\b",
        r" (?:must|will|would|ha(?:ve|s) to|requir\w+) ",
    ),
    statement=Cue(rf"^(?:(?! (?:who|which|that|whose) ).)*? (?<!\ba )(?<!\bthe ){_VERB}(?! by )"),
    unfinished=Cue(
        rf"\b(?:{_AUXILIARY}|an?|the|of|to|in|for|with|by|from|and|or|that|be|been|being|even|just"
        r"|only|long|well|came|comes|named|looks?|looked|said|says?|occurred|happened|began|both"
        r"|looking|raised|moved|ahead)$",
        r"^(?:After|Although|As|Because|Before|Despite|Even|However|If|Once|Since|Though|Unless|Until"
        r"|Wh\w+|With\w*|For|From|Of|To|[A-Z]\w+ing)\b[^,]*$",
        r"\b(?:if|unless|although|whether|so [a-z]+|such an?|more|less|too)\b(?! than)[^,]*$",
        r"^(?:\S+ ){1,3}(?:after|before|since)\b[^,]*$",
        rf"\b(?:{_SAYS}|based|born|held|located|set|standing|the latest \w+)$",
        r": [^,]*,|, [a-z]+(?: [a-z]+){0,2}$",  # a list has begun
        r"\b(?:between|either|both|not only)\b(?!.* (?:and|or|but) )",
        # A clause that has its subject, and no verb yet.
        rf"\b(?:that|said|says?|when|after|because|who|which|but|yet|while|as)\b(?!.* {_VERB})"
        r"(?! [a-z]+ing)(?<!after)",
    ),
    resumes=Cue(
        rf".(?:,|--|[–—]) ?(?:\w+ly )?{_VERB}",
        r"(?:--|[–—]) ?(?!(?:an?|the|and|which|who|where|with|\w+ing) )[a-z]",
        rf", (?:the|an?) (?:(?!wh|that)[^ ,]+ ){{1,5}}(?:{_VERB}|[a-z]+s to\b)",
    ),
    needs_time=Cue(
        r"\b(?:(?:that|same|next|the) (?:day|night|morning|year)|earlier|later|will|would)\b"
    ),
)
