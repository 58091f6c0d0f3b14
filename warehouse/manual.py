"""Writes docs/tables.md from the declarations: `python -m warehouse.manual > docs/tables.md`."""

from collections.abc import Mapping

from warehouse import catalog

_PREAMBLE = """# Tables

`make docs` writes this page from the declarations in `warehouse/tables/`.
Key columns are in bold. [The warehouse](warehouse.md) has example queries."""


def reference() -> str:
    entries = {
        table.name: _entry(table.description, table.published_columns, table.key)
        for table in catalog.published_tables()
    }
    for view in catalog.views().values():
        entries[view.name] = _entry(f"A view. {view.description}", view.columns, ())
    contents = " · ".join(f"[{name}](#{name})" for name in sorted(entries))
    sections = [f"## {name}\n\n{entries[name]}" for name in sorted(entries)]
    return "\n\n".join([_PREAMBLE, contents, *sections])


def _entry(description: str, columns: Mapping[str, str], key: tuple[str, ...]) -> str:
    rows = [
        f"| {f'**{name}**' if name in key else name} | {meaning.replace('|', '&#124;')} |"
        for name, meaning in columns.items()
    ]
    return "\n".join([description, "", "| Column | Meaning |", "|---|---|", *rows])


if __name__ == "__main__":
    print(reference())
