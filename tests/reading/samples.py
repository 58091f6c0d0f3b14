"""Small files of each format."""

EN_SK = ("-l", "en-sk")


def tmx(*units, source="en"):
    """Each unit maps languages to the insides of their segments."""
    variant = '<tuv xml:lang="{}"><prop type="x">1</prop><seg>{}</seg></tuv>'
    body = "".join(f"<tu>{''.join(variant.format(*v) for v in u.items())}</tu>\n" for u in units)
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{body}</body></tmx>'


def pairs(**translations):
    return tmx(*({"en": source, "sk": text} for source, text in translations.items()))


def part(system, count=30, start=0):
    return pairs(**{f"s{n}": f"{system}{n}" for n in range(start, start + count)})


def xliff(body, namespaces="", after=""):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespaces}>'
        f'<file original="a.docx" source-language="en" target-language="sk"><body>{body}</body>'
        f"</file>{after}</xliff>"
    )


def trados(*segments):
    """Each segment is a source, a target and the rest of its <sdl:seg>."""
    unit = (
        '<trans-unit id="u"><source>{0}</source><seg-source><mrk mtype="seg" mid="1">{0}</mrk>'
        '</seg-source><target><mrk mtype="seg" mid="1">{1}</mrk></target>'
        '<sdl:seg-defs><sdl:seg id="1" {2}</sdl:seg></sdl:seg-defs></trans-unit>'
    )
    body = "".join(unit.format(*segment) for segment in segments)
    return xliff(body, 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"')


SEGMENTED = xliff("""
<trans-unit id="1"><source>One. Two.</source>
 <seg-source><g id="1"><mrk mtype="seg" mid="a">One.</mrk></g> <mrk mtype="seg" mid="b">Two.</mrk>
 </seg-source>
 <target><mrk mtype="seg" mid="b">Dva.</mrk><mrk mtype="seg" mid="a"><x id="2"/>Raz.</mrk></target>
 <alt-trans mid="b" origin="MT"><target>Dve.</target></alt-trans>
 <alt-trans mid="a" origin="MT"><target>Jeden.</target></alt-trans>
 <alt-trans mid="a" origin="our memory"><target>Jedna.</target></alt-trans></trans-unit>
<group translate="no"><trans-unit id="2"><source>ID</source><target>ID</target></trans-unit></group>
<trans-unit id="3"><source>Copy</source><target state="new">Copy</target></trans-unit>""")

XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en"
 trgLang="sk" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f"><unit id="1">
<mtc:matches><mtc:match ref="#b" type="mt" origin="DeepL"><source>Two.</source>
 <target>Dve.</target></mtc:match></mtc:matches>
<segment id="a"><source><pc id="1">One</pc>.</source></segment>
<ignorable><source> </source></ignorable>
<segment id="b" state="final"><source>Two.</source><target>Dva<ph id="2"/>.</target></segment>
</unit></file></xliff>"""

PHRASE = xliff(
    """<group><trans-unit id="1" m:confirmed="1" m:trans-origin="mt" m:modified-by="7"
 m:modified-at="1709337600000"><source>{1}One {b&gt;cat&lt;b}</source><target>Jedna mačka</target>
<alt-trans origin="machine-trans"><target>Jeden mačka</target></alt-trans>
<m:editing-stats><m:editing-time>5250</m:editing-time></m:editing-stats></trans-unit></group>
<trans-unit id="2" m:confirmed="0"><source>Dog</source><target>Pes</target>
<alt-trans origin="machine-trans"><target>Pes</target></alt-trans></trans-unit>""",
    'xmlns:m="http://www.memsource.com/mxlf/2.0"',
    '<m:extra><m:users><m:user id="7" username="t1"/></m:users></m:extra>',
)

MEMOQ = xliff(
    """<trans-unit id="1" mq:status="ManuallyConfirmed" mq:lastchanginguser="t2">
<source>Cat</source><target>Mačka</target><mq:insertedmatch matchtype="1" source="MT / DeepL">
<source>Cat</source><target>Kocúr</target></mq:insertedmatch></trans-unit>""",
    'xmlns:mq="MQXliff"',
)

PO = r"""#No space
msgid ""
msgstr "Language: sk_SK\n"

#, fuzzy
msgid "Guess"
msgstr "Odhad"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Starý"

msgctxt "menu"
msgid "Say "
"\"no\""
msgstr "Povedz\nnie"

msgid "file"
msgid_plural "files"
msgstr[0] "súbor"
msgstr[1] "súbory"
msgstr[2] "súborov"
"""

WMT_XML = """<dataset id="news"><collection id="general"><doc id="d1" domain="social">
<src lang="en"><p><seg id="1">One</seg><seg id="2">Two</seg></p></src>
<ref lang="sk" translator="A"><p><seg id="2">Dva</seg><seg id="1">Raz</seg></p></ref>
<hyp language="sk" system="../GPT 4.1"><p><seg id="1">Jeden</seg><seg id="2"/></p></hyp>
</doc></collection></dataset>"""

SGML_SOURCE = """<srcset setid=news srclang="en"><DOC docid="a" genre="talk"><p>
<seg id="1"> R&D < 5 </seg></p></DOC><doc docid="b"><seg id=1>Two &amp; more</seg></doc></srcset>"""
SGML_OUTPUT = """<tstset setid="news" trglang="sk">
<doc sysid="moses" docid="b"><seg id="1">Dva</seg></doc>
<doc sysid="moses" docid="a"><seg id="1">Výskum</seg></doc></tstset>"""

WIDE = """Evaluation of March
ID,Document,Source (en),Reference,MS,Language Weaver,MS post-edit,Editor,Time (s),BLEU,Notes
2,,Two,Dva,,Dve,Dva!,eva,2.5,10.5,check this
1,ferry,One,Raz,NA,Jeden,Raz!,eva,1,20,
"""
LONG = """segment,source,system,text
1,One,ref,Raz
,,Google,Jeden
2,Two,google,Dve
2.0,Two,Google.pe,Dva
"""

SHEET = """<worksheet><dimension ref="A1:C2"/><sheetData>
<row r="1"><c r="A1" t="str"><v>id</v></c><c r="B1" t="str"><v>source</v></c>
<c r="C1" t="inlineStr"><is><t>ref</t></is></c></row>
<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="str"><v>One</v></c><c r="C2" t="str"><v>Raz</v></c>
</row></sheetData></worksheet>"""

PARAGRAPHS = [
    "Ferry delayed",
    "The well-known ferry left the port at dawn with two hundred passengers on board. Captain "
    "Novak expected a calm crossing, but a storm from Iceland reached the Channel before noon.",
    "Nobody was hurt, the company said in a statement that it sent to the press on Monday.",
]

PAGE = """<html><head><meta charset="utf-8"></head><body><header><a href="/">Home</a></header>
<h1>Ferry</h1><div class="share"><a href="a">A</a> | <a href="b">B</a></div><main role="main">
<article><p>It <span class="ad">left</span> at 5.<sup><a href="n">1</a></sup><br>Dr. Li came.</p>
<ul><li>One &amp; two</li></ul><table><tr><td><p>Cell</p></td></tr></table></article></main>"""

MARKDOWN = """---
title: Ferry
---
# Ferry {#top}

It *left* at [dawn](a.html)[^1] with `code` and <b>tea</b>. ![A](b.png) {{< note >}}

> - [x] Quoted
>   1. Item

| a | b |
|---|---|

$$x$$
[^1]: Note
"""

WORD = """<w:document xmlns:w="w"><w:body><w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>
<w:r><w:t>Ferry</w:t></w:r></w:p><w:p><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>It left.</w:t>
<w:br/></w:r><w:del><w:r><w:t>Old</w:t></w:r></w:del></w:p><w:tbl/></w:body></w:document>"""

WRAPPED = """Die Fähre

Am 5. Mai fuhr Dr. J. Li mit der Fähre ab,
die „spät“ war. Warum? Ein Sturm (aus Is-
land) kam… Ende.
- 船开了。ก ข
"""

LINKS = """system,article,source_sentences,target_sentences,target_text
a,storm,1,1-2,
a,storm,"2, 3",3,Three hens.
"""
TIMED = """segment;text;translator;seconds;date
1;Raz;eva;1,5;2. 3. 2024
2;"Dva; tri";Eva;0:01:30;2024-03-02T10:00:00+01:00
3;Tri;;1 234 s;13/02/2024 10:30
4;;;NA;2 March 2024
5;Päť;;;45353.5
"""
JUDGEMENTS = """segment,article,sentence,system,rater,ranking,rank,score
1,,,a,eva,s1,1,70.5
1,,,B,Eva,s1,2,
,d,2,b@1,,,1,20
"""
ERRORS = """segment,system,rater,category,severity,start,end
1,a,eva,Accuracy/Omission,Major,0,1
2,b,eva,No-error,,,
"""
SETTINGS = """[reading]
encoding = "cp1250"
clean = true
[alignment]
dictionary = "mtassay.toml"
[scoring]
metrics = ["chrF", "ter"]
[analysis]
metric = "ter"
[engines.google]
vendor = "Google"
[groups]
slovak = ["a.en-sk", "b.de-sk"]
"""
