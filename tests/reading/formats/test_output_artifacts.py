from mtassay.reading.formats.output_artifacts import describe_artifacts, remove_artifacts


def test_entities_are_flagged_and_cleaned():
    texts = ["l&#39;ora &quot;X&quot;", "AT&T; R&D &copyright;"]
    assert "HTML entities (1 of 2" in describe_artifacts(texts)[0]
    assert remove_artifacts(texts, "it") == ['l\'ora "X"', texts[1]]


def test_tokenised_text_is_flagged_and_joined():
    texts = ['he said " do n\'t ( go ) , now ! " .'] * 3
    assert "tokenised" in describe_artifacts(texts)[0]
    assert remove_artifacts(texts, "en")[0] == 'he said "don\'t (go), now!".'
    assert remove_artifacts(["Où est l' eau ? Ici ."], "fr") == ["Où est l'eau ? Ici."]


def test_typography_is_no_oddity():
    texts = ["Il dit : « Où ? » Ici !", "Attends ... ou . . . non", "Un calibre .45"] * 5
    assert describe_artifacts(texts) == []
    assert remove_artifacts(texts, "fr") == texts
