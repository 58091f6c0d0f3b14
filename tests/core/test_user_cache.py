"""Files in the user's cache folder."""

from mtassay.core.user_cache import cached_bytes


def test_content_is_made_once_or_each_time_if_it_cannot_be_stored(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.core.user_cache.user_cache_path", lambda _: tmp_path)
    assert [cached_bytes("a", lambda n=n: n) for n in (b"1", b"2")] == [b"1", b"1"]
    # A file stands where the folder would be.
    assert [cached_bytes("a/b", lambda n=n: n) for n in (b"1", b"2")] == [b"1", b"2"]


def test_a_damaged_file_in_the_users_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.core.user_cache.user_cache_path", lambda _: tmp_path)
    cached_bytes("a", lambda: b"whole")
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes()[:-5])
    assert cached_bytes("a", lambda: b"again") == b"again"
