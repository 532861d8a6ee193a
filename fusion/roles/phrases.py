"""The set phrases of broadcasting, in English and French, by what they do.

A phrase's kind is the same in both languages, so what the model learns of it from English transcripts serves French.
The lists hold no weights: how much a kind says about a role is learnt.
"""

from functools import cache

from ...models.roles.words import split_words

PHRASES = {
    "host title": "anchor|anchors|host|hosts|presenter|newsreader|moderator|présentateur|présentatrice|animateur"
    "|animatrice|newscaster|anchorman|anchorwoman|présentation",
    "commentator title": "analyst|analysts|commentator|commentators|contributor|contributors|columnist|columnists"
    "|pundit|critic|analyste|analystes|commentateur|commentatrice|chroniqueur|chroniqueuse|chroniqueurs|éditorialiste"
    "|éditorialistes|polémiste|notre consultant|notre consultante|notre spécialiste|notre expert|notre experte"
    "|our expert|our specialist|pundits|editorialist|editorial writer|opinion writer|chroniqueuses|commentateurs"
    "|billettiste",
    "reporter title": "correspondent|correspondents|reporter|reporters|journalist|correspondant|correspondante"
    "|correspondants|envoyé spécial|envoyée spéciale|envoyés spéciaux|journaliste|reportrice|correspondantes",
    "editor title": "editor|writer|bureau chief|rédacteur|rédactrice|chef du service|cheffe du service",
    "office": "senator|congressman|congresswoman|representative|governor|mayor|minister|secretary|councillor|judge"
    "|sheriff|president|président|présidente|general|colonel|admiral|chairman|chairwoman|spokesman|spokeswoman"
    "|spokesperson|director|ambassador|officer|superintendent|sénateur|sénatrice|député|députée|maire|ministre"
    "|secrétaire|préfet|juge|porte parole|directeur|directrice|ambassadeur|candidat|candidate|head of|leader of",
    "profession": "professor|author|lawyer|attorney|prosecutor|economist|strategist|adviser|advisor|researcher"
    "|scientist|historian|student|teacher|founder|owner|manager|resident|farmer|professeur|auteur|avocat|avocate"
    "|procureur|économiste|conseiller|chercheur|chercheuse|historien|étudiant|enseignant|fondateur|habitant|habitante"
    "|agriculteur",
    "former": "former|retired|ancien|ancienne|ex",
    "honorific": "mr|mrs|ms|dr|doctor|sir|ma am|monsieur|madame|docteur|maître|mme",
    "network": "cnn|npr|msnbc|nbc|abc|cbs|bbc|itv|pbs|cbc|fox news|sky news|al jazeera|tf1|lci|lcp|bfm|bfmtv|cnews"
    "|rtl|rfi|rtbf|franceinfo|france info|france 2|france 3|france 24|radio canada|our own|our senior|our chief"
    "|our political|la rédaction",
    "newspaper": "washington post|york times|street journal|the guardian|politico|bloomberg|reuters|associated press"
    "|daily beast|magazine|newspaper|le figaro|libération|le parisien|mediapart|hebdomadaire",
    "greeting": "good evening|good morning|good afternoon|hello|hi|hey|bonsoir|bonjour",
    "welcome": "welcome|bienvenue",
    "running order": "welcome back|coming up|up next|still ahead|just ahead|after the break|right back|stay with us"
    "|stay tuned|quick break|short break|when we come back|when we return|we begin|top story|top stories|headlines"
    "|breaking news|in other news|turning now|moving on|and finally|this is the news|here is the news|you re watching"
    "|you re listening|the programme|the program|this hour|à la une|les titres|au sommaire|dans un instant"
    "|restez avec nous|ce journal|cette édition|cette émission|dans l actualité|on en vient|venons en|passons"
    "|on commence|après la pause|tout de suite|vous regardez|vous écoutez|madame monsieur|mesdames et messieurs"
    "|now to|the weather|la météo|autre sujet|le reste de l actualité",
    "closing": "good night|goodnight|goodbye|for watching|for listening|that s all|that s it for|that does it"
    "|see you tomorrow|see you next|leave it there|out of time|bonne soirée|bonne journée|au revoir|à demain"
    "|nous avoir suivis|votre fidélité|c est la fin|à la semaine prochaine|à bientôt|excellente soirée"
    "|fin de ce journal|fin de cette édition|c est tout pour",
    "bringing in": "joins us|joins me|join us|joining us|joining me|with us|with me|bring in|is here|here with"
    "|back with|to discuss|is with|my panel|our panel|the panel|our guest|my guest|in the studio|i m joined"
    "|we re joined|nous rejoint|avec nous|notre invité|notre invitée|mon invité|mon invitée|en plateau|sur ce plateau"
    "|nous recevons|on accueille|j accueille|on retrouve|nous retrouvons|je reçois|sur notre plateau|en studio"
    "|à mes côtés|nos invités|our guests|pour en parler",
    "handing to a report": "reports|has this|has that|with the story|with more|with the latest|sent us|has more"
    "|has the story|has the latest|has the details|has details|this report|the latest|more from|more on"
    "|has been following|is following|is live|live from|live in|live at|live outside|at the scene|on the scene"
    "|on the ground|standing by|over to|cross to|let s go to|we go to|reportage|récit|les précisions|les explications"
    "|les détails|en direct|en duplex|sur place|le point avec|le sujet|explains|investigates|takes up the story"
    "|has been finding out|went to meet|is there|report from|un sujet de|nous en dit plus|nous explique|fait le point"
    "|a enquêté|s est rendu|s est rendue|une enquête de|explications|précisions",
    "signing off": "back to you|back to the studio|reporting|for us|à vous les studios|à vous paris|pour nous|à vous"
    "|pour la rédaction",
    "asking for news": "what do we know|what more|what are you learning|what have you learned|what are you hearing"
    "|what can you tell us|what s happening|your reporting|your sources|que sait on|quelle est la situation"
    "|vos informations|que se passe t il|vous avez suivi|vous suivez",
    "asking for a view": "do you think|do you make of|your take|your view|your thoughts|your analysis|your reaction"
    "|do you agree|your opinion|your read|how significant|does this mean|does it mean|pensez vous|vous en pensez"
    "|votre avis|votre analyse|selon vous|votre regard|votre réaction|faut il|votre édito|votre chronique",
    "giving the floor": "let me ask|want to ask|tell us|tell me|go ahead|hold on|let s|listen to|take a listen"
    "|take a look|dites nous|allez y|la parole|votre réponse|s il vous plaît|écoutez|on écoute|regardez|question",
    "thanks": "thank you|thanks|appreciate it|merci|vous remercie",
    "thanks for coming": "for joining|for being with|for being here|for your time|for coming|to have you|for talking"
    "|d être avec nous|d être venu|d être venue|d avoir été|d avoir accepté|merci à tous|thank you all|thank you both",
    "glad to come": "for having me|my pleasure|a pleasure|to be here|to be with you|you re welcome|you bet"
    "|de m avoir invité|de m avoir invitée|de votre invitation|de me recevoir|avec plaisir|merci à vous",
    "sourcing": "according to|sources|a source|officials|we re told|we are told|i m told|told me|told us|tells me"
    "|tell me that|tells us|we re learning|we ve learned|a statement|authorities|investigators|police say|confirmed"
    "|selon|d après|une source|nos informations|un communiqué|les autorités|les enquêteurs",
    "quoting": "says|said|say that|told|quote|dit|affirme|explique|déclare|a déclaré|estime|assure",
    "on the spot": "behind me|you can see|here in|here at|out here|derrière moi|vous le voyez|ici à",
    "dating": "today|tonight|yesterday|this morning|this evening|this afternoon|last night|this week|aujourd hui"
    "|ce soir|hier|ce matin|cet après midi|cette nuit|cette semaine",
    "opinion": "i think|i don t think|i believe|in my view|in my opinion|my view|my sense|seems to me|i suspect"
    "|i would say|i agree|frankly|the reality is|the problem is|the point is|the question is|je pense|je crois"
    "|à mon avis|à mon sens|il me semble|selon moi|franchement|en réalité|le problème",
    "filler": "you know|i mean|sort of|kind of|uh|um|yeah|euh|ben|bah|voilà|vous savez|en fait",
    "i": "i|me|je|j|moi",
    "my": "my|myself|mon|ma|mes",
    "we": "we|us|our|nous|notre|nos",
    "you": "you|your|vous|votre|vos",
    "third person": "he|she|they|his|her|their|il|elle|ils|elles|leur|leurs",
    "naming oneself": "i m|i am|my name is|je suis|je m appelle|mon nom est",
    "and": "and|as well as|along with|plus|et|ainsi que",
    "asking": "?",
}
KINDS = {kind: number for number, kind in enumerate(PHRASES, 1)}
"""0 stands for a word in no phrase."""


@cache
def _by_first_word() -> dict[str, list[tuple[list[str], int]]]:
    phrases = [(split_words(phrase), KINDS[kind]) for kind, text in PHRASES.items() for phrase in text.split("|")]
    index: dict[str, list[tuple[list[str], int]]] = {}
    for words, kind in sorted(phrases, key=lambda entry: -len(entry[0])):
        index.setdefault(words[0], []).append((words, kind))
    return index


def phrase_kinds(words: list[str]) -> list[int]:
    """For each lower-case word, the kind of the longest phrase that starts there."""
    index = _by_first_word()
    kinds = [0] * len(words)
    for at, word in enumerate(words):
        for phrase, kind in index.get(word, ()):
            if words[at : at + len(phrase)] == phrase:
                kinds[at] = kind
                break
    return kinds
