"""The words that stand before, inside and after a person's name, as `name_key` writes them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COURTESY_TITLES = _words("mr mrs ms miss mme mlle monsieur madame herr frau senor senora sra")
"""The honorifics after which a lone name is a family name."""
ABBREVIATIONS = _words("mr mrs ms dr prof sen rep gov gen lt col sgt capt rev mme mlle pr sra st jr sr")
"""In a transcript, the full stop after one of these does not end a sentence."""
HONORIFICS = COURTESY_TITLES | _words(
    """
    dr doctor prof professor sir dame hon rt rev revd reverend fr father sister pastor rabbi imam sheikh bishop
    archbishop cardinal msgr sen senator rep representative cong congressman congresswoman gov governor pres president
    sec secretary amb ambassador atty attorney judge mayor cllr councillor councilman councilwoman assemblyman
    assemblywoman del delegate commissioner chairman supt sheriff officer det detective insp chief gen general lt lieut
    lieutenant col colonel maj major capt captain cpt sgt sergeant cpl adm admiral cmdr cdr brig ret fmr former state
    vice us u_s maitre me pr professeur docteur mgr pere soeur abbe gal capitaine commandant dott dra
    """
)
"""Words that stand before a name without being part of it."""

OFFICES = _words(
    """
    president minister senator governor mayor secretary ambassador chancellor congressman congresswoman representative
    councillor commissioner chairman speaker judge sheriff chief officer general colonel major captain admiral doctor
    professor father reverend bishop coach presidente ministre senateur senatrice depute deputee maire prefet prefete
    secretaire ambassadeur ambassadrice commissaire juge capitaine commandant docteur professeur maitre prasident
    prasidentin ministerin kanzler kanzlerin bundeskanzler bundeskanzlerin burgermeister burgermeisterin abgeordneter
    abgeordnete doktor professorin presidenta ministro ministra senador senadora diputado diputada gobernador
    gobernadora alcalde alcaldesa secretario secretaria embajador embajadora juez jueza doctora profesor profesora
    """
)
"""Offices and ranks by which someone can be addressed with no name: `Thank you, Senator`."""

ARTICLES = _words("le la al el")
"""The particles that usually keep a capital: Le Gall."""
PARTICLES = ARTICLES | _words(
    "van von der den ter ten de d' du des da das dos del della di bin binti ben ibn zu y e i los las"
)
"""Small words inside a name. In lower case, a name cannot end on one."""
FAMILY_PREFIXES = (PARTICLES | {"st"}) - _words("al ben del des van y e i")
"""What starts a family name even with a capital. The other particles are also given names or initials."""

GENERATIONS = _words("jr junior sr senior")
POST_NOMINALS = _words(
    """
    phd ph_d md m_d dds d_d_s rn r_n esq mp mep msp qc kc obe mbe cbe cpa mph msw lcsw dvm ed_d psy_d j_d m_s m_a r_ph
    ret chmn chrmn
    """
)
