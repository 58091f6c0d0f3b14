"""The checks on a corpus's systems, against `mtassay.check`."""

import pandas as pd

from mtassay import check
from mtassay.quality.frames import assess
from mtassay.quality.settings import QualitySettings


def test_sharing_a_source_between_engines_changes_no_finding():
    sources = ["Sturgeon paid 45 euros.", "It is on YouTube (now."]
    for texts in ["Sturgoen paid 54.", "On Youtube (now."], ["Sturgeon paid.", "Sturgoen, (now."]:
        rows = pd.DataFrame({"segment": [1, 2], "article": "a", "source": sources, "text": texts})
        found = assess(rows, None, ("de", "en"), QualitySettings()).findings["message"].tolist()
        assert found and found == [
            finding.message for finding in check(texts, "de-en", sources).findings
        ]
