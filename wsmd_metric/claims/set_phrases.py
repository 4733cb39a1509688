"""The set phrases with which an answer greets, cites or declines.

They are part of the methods: a change here changes scores. Each is narrow, so that a sentence in
doubt is checked.
"""

import regex

from ..language.tables import ENGLISH, STOP_WORDS


def _pattern(*alternatives: str) -> regex.Pattern[str]:
    return regex.compile("|".join(f"(?:{one})" for one in alternatives), regex.IGNORECASE)


_SOURCE = (
    r"(?:(?:the|these|those|this|your|my|any) )?(?:(?:\w+ed|given|available|above|current) )?"
    r"(?:passage|document|documentation|context|text|source|article|information|material|excerpt"
    r"|search result|knowledge base|data)s?(?: \d+(?:(?:,|,? and|,? &) \d+)*)?"
    r"(?: (?:provided|given|available|above|retrieved|you (?:gave|shared|provided)|I have))?"
    r"(?: in the (?:\w+ )?(?:passage|document|text)s?)?"
)
_PAUSE = r"(?:[,.!:;]+| ?[-–—]+)(?: +|$)"

POLITE_OPENING = _pattern(
    r"(?:of course|sure(?: thing)?|certainly|absolutely|okay|ok|alright|well|hello(?: there)?"
    r"|hi(?: there)?|hey|good (?:morning|afternoon|evening)|no problem|no worries|don't worry"
    r"|(?:that's |that is |what )?(?:an? )?(?:great|good|excellent|interesting) question"
    rf"|in (?:short|summary)|to answer (?:your|the) question|just so you know){_PAUSE}",
    r"(?:unfortunately|sadly|regrettably|i(?:'m| am) afraid(?: that)?),? ",
    r"(?:please note|note|did you know|it(?:'s| is) (?:worth noting|important to note)) that ",
    r"here(?:'s| is) (?:the answer|what i found): ",
    r"the (?:correct )?answer(?: to \w+ question)? is:(?: |$)",
)
ATTRIBUTION = _pattern(
    rf"(?:based (?:solely |only )?on|according to|as (?:stated|mentioned) in|from) {_SOURCE}, ",
    rf"{_SOURCE} (?:also )?(?:states?|says?|mentions?|suggests?|notes?|explains?|indicates?) that ",
    rf"{_SOURCE} (?:suggests?|indicates?) (?=the )",
)
CITATION = _pattern(
    r" ?\[\d{1,2}(?:, ?\d{1,2})*\]",
    r" ?[(\[](?:(?:as )?(?:mentioned|stated|described) in |according to |from |see |ref: )?"
    r"(?:passage|doc|document|source)s? ?\d[\d, &and]{0,14}[)\]]",
    rf",? (?:according to|as (?:stated|mentioned|described) in) {_SOURCE}(?=[.,])",
)
CONNECTIVE = _pattern(
    r"(?:(?:and|but|so|however|therefore|thus|though|although|while|because|since|also|finally"
    r"|additionally|moreover|furthermore|in addition|overall|in conclusion|in other words"
    r"|on the other hand|in contrast|for example|for instance),? |(?:first|next|then|lastly), )+"
)
# Where one clause may end and another begin.
CLAUSE_END = _pattern(
    r"[.!?;] ",
    r",? (?=(?:but|because|though|although|however)\b)",
    r", (?=(?:and|so|as|since|which|now that|i|it|we|you|they|he|she|there|that|this|your|our)\b)",
    r", (?=(?:\S+ ){1,3}(?:is|are|was|were|will|has|have|can)\b)",
)

_NOT = r"(?: not|n't|not) (?:\w+ly )?"
_KNOWLEDGE = (
    r"(?:information|details?|data|access|answer|idea|knowledge|context|mention|instructions)\b"
)
_TELL = r"(?:know|answer|say|tell|find|determine|confirm|verify|locate|help|assist|comment|respond)"
_MENTION = (
    r"(?:contain|mention|specif|provid|say|stat|includ|address|cover|offer|discuss|giv|ha[sv]"
)
_MENTION += r"|explain|indicat|answer|describ|list|found|availabl)\w*"
REFUSAL = _pattern(
    rf"(?:i |i'm |i am |i was )?(?:(?:do|can|ca|could){_NOT}|(?:unable|not able) to (?:\w+ly )?)"
    rf"(?:{_TELL}\b(?! but)|(?:have|see|provide|give)(?: \S+){{0,4}} {_KNOWLEDGE})"
    r"(?<=^(?:i|unable|not able)\b.*|answer)",  # "Do not tell anyone" is no refusal
    rf"i(?:'m| am) not (?:\w+ly )?(?:sure|certain)|i (?:have|found|see) no(?: \w+)? {_KNOWLEDGE}",
    rf"{_SOURCE} (?:(?:do|does|did){_NOT}(?:seem to |appear to )?{_MENTION}|lacks?\b|says? nothing"
    rf"|(?:has|have|contains?|gives?|makes?|provides?) no(?: \w+)? {_KNOWLEDGE}"
    r"|(?:is|are) (?:insufficient|silent|not (?:enough|sufficient)))",
    rf"(?:it|they) do(?:es)?{_NOT}"
    rf"(?:mention|specify|explain|(?:provide|contain)(?: \w+){{0,2}} {_KNOWLEDGE})",
    rf"(?:none of|nothing in) {_SOURCE} (?:\w+ly )?{_MENTION}",
    r"(?:there(?:'s| is| are) )?(?:no|not enough|insufficient)(?: \w+ic| relevant)? "
    r"(?:information|mention|details)"
    r"(?: (?:about|on|of|regarding|in|to|was found|available)\b|\W*$)",
    rf"(?:\S+ ){{1,8}}(?:is|are|was){_NOT}{_MENTION} (?:in|by) {_SOURCE}",
    r"(?:\S+ ){1,4}(?:cannot|can't) be (?:answered|determined (?:from|wh\w+|if|how))",
    r"it(?: is|'s) (?:not possible|impossible) to (?:answer|say|tell|determine|provide an?\b)",
    r"(?:das )?(?:weiß ich|ich weiß (?:es |das )?)\s?(?:leider )?nicht",
    r"je ne sais pas|no (?:lo )?sé\b",
    r"(?:dazu )?(?:habe ich|ich habe) (?:leider |dazu )*keine Informationen|non lo so|não sei",
    r"(?:我不知道|我?无法回答|わかりません|я не знаю|ik weet het niet)",
)


# With these a lead-in only names what follows.
LEAD_IN_WORDS = ENGLISH.stems_in(
    """according additional answer based below brief consider details differences examples factors
    follow following general given important include information instructions key list main
    methods options overview passage points possible provided question reasons rules several steps
    summary things tips ways"""
)

_COURTESY = _pattern(
    r"\b(?:let me know|feel free|hope|(?:happy|glad|here) to|thanks?|do(?:n't| not) hesitate"
    r"|welcome|good luck|have an? \w+ day|anything else|apologi[sz]e|apologies|sorry|would you like"
    r"|(?:can|may) i (?:help|assist)|i can (?:help|assist)|here(?:'s| is| are)|i understand)\b"
)
_COURTEOUS = """
additional answer answers anything ask asking assist assistance brief clarification clarifies
clarify clear concerns confusion contact delay detail detailed details elaborate else explain
explanation follow-up found frustration further hear help helped helpful helps inconvenience
information know like longer much need needed overview patience please provide question questions
reach reaching say shorter something specific summary things today unclear understanding useful
version waiting want would
"""
_COURTEOUS_WORDS = frozenset(_COURTEOUS.split())
_TOPIC = _pattern(
    r"(?<=\b(?:questions?|help|assistance|information|details|more|summary|overview))"
    r" (?:about|on|of|regarding|with)(?: \p{L}+){1,5}\W*$"
)
_REQUEST = _pattern(
    r"(?:could|can|would) you (?:please )?(?:tell me|clarify|specify|rephrase)\D*\?$"
)


def is_pleasantry(clause: str) -> bool:
    """Tell whether a clause has a courteous phrase, and beside it only words that say nothing."""
    if _REQUEST.match(clause):
        return True
    rest, phrases = _COURTESY.subn("", _TOPIC.sub("", clause))
    words = regex.findall(r"\w[\w'-]*", rest.lower())
    return bool(phrases) and all(
        word in _COURTEOUS_WORDS or (word in STOP_WORDS and not ENGLISH.is_negation(word))
        for word in words
    )
