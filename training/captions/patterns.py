"""The forms that lines take on English- and French-speaking channels. `lines.LineMaker` fills the fields."""


def _each(patterns: str) -> list[str]:
    return [pattern.strip() for pattern in patterns.replace("\n", ";").split(";") if pattern.strip()]


HONORIFICS = {
    "en": _each(
        """Dr.; Dr; Sen.; Rep.; Gov.; Prof.; Rev.; Mr.; Mrs.; Ms.; Sir; Lord; Baroness; Lt. Gov.; Lt. Col.; Sgt.; Capt.
        Gen.; Mayor; Judge; President; Senator; Cllr; Chief; Sheriff; Fmr. Rep.; State Sen.; U.S. Rep.; Father; Det.
        Professor; Rabbi; Amb.; Prime Minister; Secretary; Coach; Officer; Maj. Gen.; Councilman; Rt Hon"""
    ),
    "fr": _each("Dr; Pr; Me; Mgr; Mme; M.; Général; Colonel; Maître; Docteur; Père; Professeur; Lt-Colonel; Capitaine"),
}
INTRODUCTIONS = {
    "en": _each("On the phone:; Voice of:; Voice of; Guest:; Live:; Reporter:; Caller:; Speaking:; Via Skype:; Anchor"),
    "fr": _each("Par téléphone :; Au téléphone :; Invité :; Invitée; En direct :; La voix de; En duplex :"),
}
SHORT_SURNAMES = _each("Kim; Lee; Park; Choi; Jung; Moon; Ban; Li; Wang; Zhang; Chen; Liu; Yang; Wu; Hu; Lim; Tan; Ho")
"""East Asian family names, which come first."""
TAGS = {
    "en": _each(
        """(D); (R); (I); (R-TX); (D-NY); (D) {place}; (Ret.); MP; , MD; , Ph.D.; , RN; OBE; R-Ohio; {letters}
        ({letters}); ({Word}); (he/him); (they/them); , {letters}; , {letters}/{letters}; , {letters}-{Word}
        , {Word}/{Word}; , {letters}{digits}; , {letters}{digits}/{Word}; , Ward {digits}; , District {digits}"""
    ),
    "fr": _each("(PS); (LR); (UMP); (RN); (EELV); (LFI); , 42 ans; {letters}; , {letters}; , {letters}/{letters}"),
}
TITLES = {
    "en": _each(
        """{job}; {job}; {job}; Former {job}; Senior {job}; {job}, {body}; {body} {job}; {body}; {place} Resident
        Mayor of {place}; {place} {job}; {given}'s Mother; Friend of {name}; Attorney for {name}; {letters} News
        {letters} Correspondent; Reporting; Victim's Father; Eyewitness; Author, "{Word} {Word}"; @{given}{family}
        {place} {Word}s {job}; {body} {Word} {job}; {Word} {Word} {job}; {place} {Word} {Word}; {job} and {job}
        {Word} of {place}; {Word} {Word} Committee; Class of 1998; The {place} {Word}; {letters} {Word} {job}
        {nationality} {job}; Former {nationality} {job}; {nationality} President; {nationality} {Word}; {letters} {job}
        Channel 7 News; {letters} 5 News; News 12; Vice {job}; Deputy {job}; {nationality} {Word} {job}; Chancellor
        Presenter; {place} Correspondent; MP for {place}; Head of {Word}; {Word} Owner; Professor of {Word}"""
    ),
    "fr": _each(
        """{job}; {job}; {job}; {job} à {place}; Maire de {place}; Maire ({letters}) de {place}; Habitante de {place}
        Député {letters} de {place}; Députée du {place}; Sénateur de {place}; Ministre de la {word}; Ancien {job}
        Président de {body}; Présidente de l'association {Word}; Directeur général de {family}; Porte-parole {letters}
        Secrétaire général de la {letters}; Avocat de {name}; Mère de {given}; Envoyé spécial à {place}; Éditorialiste
        Envoyée spéciale; Correspondante à {place}; Journaliste {letters}; Auteur de "{Word} {word}"; Riverain; Témoin
        Délégué syndical {letters}; Responsable {word}; Spécialiste des {word}; Chercheuse au {letters}; {body}
        France 3 {place}; {job} {nationality}
        Professeur de {word}; Conseiller régional; Premier ministre; Fondatrice de {Word}; Retraité; Présentatrice"""
    ),
    "": _each("{job}; {job}; {job} {place}; {job}, {letters}; {job} {word}"),
}
BODIES = {
    "en": _each(
        """{family} University; University of {place}; {name} Foundation; {name} High School; {family} & {family}
        {place} Police; {family} Institute; {place} Times; {family} {Word}s; {name} Center; {family} Group; {letters}
        {place} {Word} Association; {family} Hospital; St. {given} Church; {name} Airport; {family} Inc.
        {Word} Party; J.P. {family}; A.B. {family}; {family} & Sons; The {Word} & {Word}; {family} {family} {Word}"""
    ),
    "fr": _each(
        """Université de {place}; Fondation {name}; Lycée {name}; Hôpital {name}; Institut {family}; Groupe {family}
        {letters}; CHU de {place}; Fédération des {word}; Collectif {Word}; Musée {family}; Stade {name}"""
    ),
}
PLACES = _each(
    """{place}; {place}; {place}; {place}; {place}, {place}; {place} ({place}); Downtown {place}; {family} County
    {place} {place}; {place}, hier; {place}, {letters}; North {place}; Live from {place}; in {place}
    En direct de {place}
    {family} Street; Rue {name}
    Saint-{given}; San {given}; Santa {given}; Lake {family}; Fort {family}; {family} Beach; {family} Park
    {family} Hill; {given} Valley; Place {name}; {family} Square; Mount {family}; Port {given}; {family} Bay"""
)
LABELS = _each(
    """with {name}; With {name}; avec {name}; by {name}; By {name}; par {name}; The {name} Show; {name} Tonight
    {name} Live; {name} via {Word}; Courtesy: {name}; Courtesy {name}; Photo: {name}; Source: {name}; © {name}
    Reportage : {name}, {name}; {name}, {name}; {name} / {name}; {name} and {name}; {name} et {name}; {name} & {name}
    {name} vs {name}; {name} / {letters}; {name}/Getty Images; Images : {name}; Report by {name}; {name} 1941-2019
    Remembering {name}; Hommage à {name}; Affaire {name}; Procès {name}; Décès de {name}; {name} Trial; {name} Case
    {name} Interview; Vote {name}; {name} for {Word}; Paid for by {name}; Next: {name}; À suivre : {name}; {family}
    {family}; {family} {Word}; President {family}; Sen. {family}; {given}'s {Word}; {name}'s {Word}; {name} 48%
    {letters} News; {letters} {Word}; Channel {Word}; Breaking News; Live; Direct; {place} {Word}; {place} {Word}
    {family} - {family}; {Word} {Word}; {Word} {Word}; {Word} {word} {word}; {Word}; Le {Word}; La {Word} {word}
    The {Word} {Word}; Merci {name}; Thank you, {name}; I'm {name}; Bonsoir {name}; Good Morning {place}; {letters}
    {name} {name}; Présenté par {name}; Voice of {family}; {Word} de {family}; Les {Word} du {Word}
    Storm {given}; Hurricane {given}; Tempête {given}; Palais {family}; Villa {family}; Tour {family}; Loi {family}
    w/ {name}; {letters} {Word} {Word}
    {letters} {Word}; {place} {letters}; {Word} {Word} {Word}
    www.{word}{word}.com; Campaign '98; {Word} {place}; {place} Tonight; {Word} {letters}"""
)
