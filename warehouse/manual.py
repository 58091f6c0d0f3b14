"""Writes docs/tables.md from the declarations: `python -m warehouse.manual > docs/tables.md`."""

from collections.abc import Iterator, Mapping

from warehouse import catalog


def reference() -> str:
    return "\n".join(_lines())


def _lines() -> Iterator[str]:
    yield "# Tables\n"
    yield "`make docs` writes this page from the declarations in `warehouse/tables/`."
    yield "Key columns are in bold. [The warehouse](warehouse.md) has example queries.\n"
    entries = {
        table.name: _entry(table.description, table.published_columns, table.key)
        for table in catalog.published_tables()
    }
    for view in catalog.views().values():
        entries[view.name] = _entry(f"A view. {view.description}", view.columns, ())
    yield " · ".join(f"[{name}](#{name})" for name in sorted(entries))
    for name in sorted(entries):
        yield f"\n## {name}\n\n{entries[name]}"


def _entry(description: str, columns: Mapping[str, str], key: tuple[str, ...]) -> str:
    rows = [
        f"| {f'**{name}**' if name in key else name} | {meaning.replace('|', '&#124;')} |"
        for name, meaning in columns.items()
    ]
    return "\n".join([description, "", "| Column | Meaning |", "|---|---|", *rows])


if __name__ == "__main__":
    print(reference())
