from mtassay.reading.tables.table import read_table

COLUMNS = {"segment": ["id"], "text": ["translation"], "seconds": []}


def read(path):
    return read_table(path, COLUMNS, required=["segment", "text"], language="sk")
