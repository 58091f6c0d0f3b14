from mtassay.reading.formats.output_artifacts import cleaned, oddities


def test_entities_are_flagged_and_cleaned():
    texts = ["l&#39;ora &quot;X&quot;", "AT&T; R&D &copyright;"]
    assert "HTML entities (1 of 2" in oddities(texts)[0]
    assert cleaned(texts, "it") == ['l\'ora "X"', texts[1]]


def test_tokenised_text_is_flagged_and_joined():
    texts = ['he said " do n\'t ( go ) , now ! " .'] * 3
    assert "tokenised" in oddities(texts)[0]
    assert cleaned(texts, "en")[0] == 'he said "don\'t (go), now!".'
    assert cleaned(["Où est l' eau ? Ici ."], "fr") == ["Où est l'eau ? Ici."]


def test_typography_is_no_oddity():
    texts = ["Il dit : « Où ? » Ici !", "Attends ... ou . . . non", "Un calibre .45"] * 5
    assert oddities(texts) == []
    assert cleaned(texts, "fr") == texts
