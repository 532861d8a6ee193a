"""A small made-up file of each kind."""

TRS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans audio_filename="show" version="1">
<Speakers><Speaker id="spk1" name="Léa_PETIT"/><Speaker id="spk2" name="speaker#1"/></Speakers>
<Episode>
<Section type="nontrans" startTime="0" endTime="10"><Turn startTime="0" endTime="10"><Sync time="0"/></Turn></Section>
<Section type="report" startTime="10" endTime="20">
<Turn speaker="spk1" startTime="10" endTime="16"><Sync time="10"/>
voici &lt;pers=Paul_ROUX,Eve_ROUX&gt; les Roux &lt;/pers&gt;
<Sync time="13.2"/><Event desc="b" type="noise"/> merci</Turn>
<Turn speaker="spk1 spk2" startTime="16" endTime="20"><Sync time="16"/><Who nb="1"/> oui <Who nb="2"/> non</Turn>
</Section></Episode></Trans>
"""

_PERSON = """<object framespan="{key}:{key}" id="0" name="PERSONNE">
<attribute name="NOM"><data:svalue value="Léa PETIT"/></attribute>
<attribute name="ROLE"><data:lvalue value="R1"/></attribute><attribute name="LUNETTES"/>
<attribute name="STARTFRAME"><data:dvalue value="100"/></attribute>
<attribute name="ENDFRAME"><data:dvalue value="400"/></attribute></object>"""

XGTF = f"""<viper xmlns="http://lamp.cfar.umd.edu/viper#" xmlns:data="http://lamp.cfar.umd.edu/viperdata#">
<config/><data><sourcefile filename="show.avi">
{_PERSON.format(key=125)}
{_PERSON.format(key=375)}
<object framespan="450:450" id="1" name="TEXTE">
<attribute name="TRANSCRIPTION"><data:svalue value="&lt;pers=Paul_ROUX&gt;Paul Roux&lt;/pers&gt;\\nMaire"/></attribute>
<attribute name="CARTOUCHE"><data:bvalue value="true"/></attribute><attribute name="ENDFRAME"/></object>
</sourcefile></data></viper>
"""

FRAMES = """<reference>
<frame time="15.24"><speaker>Lea_PETIT</speaker><head>Lea_PETIT ?Paul_ROUX Inconnu_004</head><written/></frame>
<frame time="25"><speaker/></frame>
</reference>
"""

EAF = """<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="t2" TIME_VALUE="4500"/></TIME_ORDER>
<TIER TIER_ID="Faces" LINGUISTIC_TYPE_REF="default-lt"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>Paul Roux</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="A" PARTICIPANT="Léa Petit" LINGUISTIC_TYPE_REF="default-lt"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>Bonsoir.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="Role" PARENT_REF="A" LINGUISTIC_TYPE_REF="link"><ANNOTATION>
<REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a2"><ANNOTATION_VALUE>anchor</ANNOTATION_VALUE></REF_ANNOTATION>
</ANNOTATION></TIER>
<TIER TIER_ID="Comments" LINGUISTIC_TYPE_REF="default-lt"><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a4" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2">
<ANNOTATION_VALUE>check</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>
"""

TEXTGRID = """File type = "ooTextFile"
Object class = "TextGrid"

0
9
<exists>
4
""" + "".join(
    f'"IntervalTier"\n"{tier}"\n0\n9\n{len(rows)}\n' + "".join(f'{a}\n{b}\n"{text}"\n' for a, b, text in rows)
    for tier, rows in {
        "Léa Petit - phones": [(0, 1, ""), (1, 2, "w"), (2, 3, "i"), (3, 9, "")],
        "Léa Petit - words": [(0, 1, "sil"), (1, 3, "oui"), (3, 9, "")],
        "Paul Roux": [(0, 4, "#"), (4, 9, "non merci")],
        "comments": [(0, 9, "check")],
    }.items()
)

SAMPLES = {
    "show.trs": TRS.encode("latin-1"),
    **{
        name: text.encode()
        for name, text in {
            "show.xgtf": XGTF,
            "show.MPG.idx": " 1 I 0 1.04\n 2 B 9 1.12\n 3 B 9 1.08\n"
            + "".join(f" {frame} P 9 {1 + frame / 25}\n" for frame in range(4, 500, 25)),
            "frames.ref": FRAMES,
            "show.eaf": EAF,
            "show.TextGrid": TEXTGRID,
            "lines.ref": "; a comment\nshow 1.5 4 speaker Léa_PETIT\nshow 2 6.25 head Inconnu_001\n",
            "shots.ref": "show 000012 lea_petit\nshow 000013 ?unknown?\n",
            "show.rttm": "SPEAKER show 1 1.5 2.5 <NA> <NA> Léa_PETIT <NA> <NA>\n",
            "show.mdtm": "show 1 1.5 2.5 speaker NA adult_female Léa_PETIT\n",
            "show.uem": "show 1 0 12.5\nshow 1 20 30\n",
            "show.frames": "show 5\nshow 15\n",
            "show.shot": "show 000012 -0000.013 00060.711 0000000 0001517\n",
            "show.consensus": "show 000012\n",
            "show.eviref": "show 000012 lea_petit both\n",
            "show.queries": "lea_petit\n",
            "run.label": "show 000012 lea_petit -2.5e-3\n",
            "run.evidence": "lea_petit show 000012 audio\n",
            "show.srt": "1\n00:00:01,500 --> 00:00:04,000\nLéa Petit: Bonsoir\nà tous.\n\n"
            "2\n00:00:04,000 --> 00:00:06,000\nVoici.\n",
            "show.vtt": "WEBVTT\n\nNOTE typed\n\n00:01.500 --> 00:04.000 line:0\n<v.loud Léa Petit>Bonsoir</v>\n",
            "show.csv": 'video,start,end,name,role\nshow,1.5,4,Léa Petit,host\nshow,4,65.25,"Roux, Paul",other\n',
        }.items()
    },
}

CUE_SAMPLES = {
    "shots.shot": "vid 000001 -0000.013 00005.000 0 125\nvid 000003 00005.040 00020.000 126 500\n",
    "speaker.MESeg": "vid 6 20 na na 5 c_2 na\nvid 0 5 na na 0 c_1 na\nother 0 3 na na 0 c_1 na\n",
    "similarity.txt": "vid 0 5 0.25\nvid 0 99 0.9\n",
    "speakingface.txt": "vid 5 7 0.8\n",
    "written.MESeg": "vid 7 11 175 275 0 anne_le_gall 0.97\n",
    "spoken.MESeg": "vid 3.500 3.94 na na 0 rachid_m__barki na\n",
    "spoken.stm": "vid 1 rachid_m_barki 3.50 3.94 l' info avec Rachid M' Barki tout d' abord\n",
}
