"""Models built by the real libraries' own classes, in place of the published ones."""

import contextlib
import io
import random
from pathlib import Path

from mtassay.models.comet_compat import import_comet
from mtassay.models.runtime import quietly

# wmt22-comet-da's settings, apart from the encoder and the estimator's size.
COMET_22 = {"layer": "mix", "layer_transformation": "sparsemax", "layer_norm": False, "pool": "avg"}
SMALL = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2}

NOUNS = ["Hafen", "Markt", "Zug", "Turm", "Garten", "Fluss", "Wald", "Hof"]
VERBS = {"fährt": "fahren", "geht": "gehen", "läuft": "laufen", "kommt": "kommen"}
ADVERBS = ["heute", "oft", "langsam", "gern"]


def treebank(count, seed=0):
    """CoNLL-U of a small made-up German, with the contraction 'zum'."""
    rng, blocks = random.Random(seed), []
    for _ in range(count):
        subject, goal, verb = *rng.sample(NOUNS, 2), rng.choice(list(VERBS))
        adverbs = rng.sample(ADVERBS, rng.randrange(3))
        last = 6 + len(adverbs)
        words = [
            ("Der", "der", "DET", "Case=Nom", 2, "det"),
            (subject, subject, "NOUN", "Case=Nom", 3, "nsubj"),
            (verb, VERBS[verb], "VERB", "Tense=Pres", 0, "root"),
            *((adverb, adverb, "ADV", "_", 3, "advmod") for adverb in adverbs),
            ("zu", "zu", "ADP", "_", last, "case"),
            ("dem", "der", "DET", "Case=Dat", last, "det"),
            (goal, goal, "NOUN", "Case=Dat", 3, "obl"),
            (".", ".", "PUNCT", "_", 3, "punct"),
        ]
        rows = [
            f"{number}\t{word}\t{lemma}\t{tag}\t{tag}\t{features}\t{head}\t{relation}\t_\t"
            + ("SpaceAfter=No" if number == last else "_")
            for number, (word, lemma, tag, features, head, relation) in enumerate(words, 1)
        ]
        rows.insert(last - 3, f"{last - 2}-{last - 1}\tzum" + "\t_" * 8)
        text = " ".join(["Der", subject, verb, *adverbs, "zum", f"{goal}."])
        blocks.append("\n".join([f"# text = {text}", *rows]) + "\n\n")
    return "".join(blocks)


def texts_of(conllu):
    return [line[9:] for line in conllu.split("\n") if line.startswith("# text = ")]


def sentences(count, seed=0):
    return texts_of(treebank(count, seed))


def encoder(folder, texts, vocabulary=120, **shape):
    """An xlm-roberta with random weights, and a tokeniser trained on `texts`."""
    import sentencepiece
    import torch
    import transformers

    folder.mkdir(parents=True)
    pieces = folder / "sentencepiece.bpe.model"
    with pieces.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=file,
            vocab_size=vocabulary,
            hard_vocab_limit=False,
            minloglevel=2,
        )
    tokeniser = transformers.XLMRobertaTokenizerFast.from_pretrained(folder, model_max_length=512)
    tokeniser.save_pretrained(folder)
    shape = SMALL | shape
    config = transformers.XLMRobertaConfig(
        vocab_size=len(tokeniser),
        intermediate_size=4 * shape["hidden_size"],
        max_position_embeddings=514,
        type_vocab_size=1,
        # Large enough for every layer to change what it is given.
        initializer_range=shape["hidden_size"] ** -0.5,
        **shape,
    )
    torch.manual_seed(0)
    transformers.XLMRobertaModel(config).save_pretrained(folder)
    return folder


def sentence_encoder(folder, encoder_folder):
    """LaBSE's stack: first-token pooling, a dense layer, normalising."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    words = modules.Transformer(str(encoder_folder), max_seq_length=256)
    width = words.auto_model.config.hidden_size
    stack = [words, modules.Pooling(width, "cls"), modules.Dense(width, width), modules.Normalize()]
    SentenceTransformer(modules=stack, device="cpu").save(str(folder), create_model_card=False)
    return folder


def _comet():
    with quietly():
        return import_comet()


def comet_checkpoint(folder, encoder_name, layer_scores, kind="regression_metric", **settings):
    """A model's folder as on the hub. Without further settings, it has wmt22-comet-da's."""
    import pytorch_lightning
    import torch
    import yaml

    torch.manual_seed(0)
    model_class = _comet().models.str2model[kind]
    if "unified" not in kind and "xcomet" not in kind:
        settings = COMET_22 | settings
    model = model_class(pretrained_model=str(encoder_name), **settings)
    if model.layerwise_attention:
        scalars = model.layerwise_attention.scalar_parameters
        for parameter, score in zip(scalars, layer_scores, strict=True):
            parameter.data.fill_(score)
        model.layerwise_attention.gamma.data.fill_(1.3)
    for name, parameter in model.named_parameters():
        if name.startswith("estimator") and parameter.dim() == 2:
            # The default is so timid that all scores would be nearly equal.
            torch.nn.init.normal_(parameter, std=parameter.shape[1] ** -0.5)
    stored = dict(model.hparams) | {"class_identifier": kind}
    (folder / "checkpoints").mkdir(parents=True)
    (folder / "hparams.yaml").write_text(yaml.safe_dump(stored))
    contents = {
        "state_dict": model.state_dict(),
        "hyper_parameters": stored,
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(contents, folder / "checkpoints" / "model.ckpt")
    return folder


def comet_predictions(model, sources, outputs, references=None, **options):
    """Scores from unbabel-comet itself; `model` is one of its models or a folder."""
    if isinstance(model, Path):
        model = _comet().load_from_checkpoint(str(model / "checkpoints" / "model.ckpt"))
    rows = zip(sources, outputs, *([references] if references else []), strict=True)
    samples = [dict(zip(("src", "mt", "ref"), row, strict=False)) for row in rows]
    return model.predict(samples, **{"gpus": 0, "progress_bar": False} | options).scores


def stanza_models(folder, language, conllu, *, steps, small):
    """Train every processor with Stanza's own trainers, at its default sizes unless `small`."""
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.utils.datasets import prepare_tokenizer_data

    work = folder / "training"
    work.mkdir(parents=True)
    gold, text, labels, contractions = (
        work / name for name in ("gold.conllu", "text.txt", "labels", "contractions.json")
    )
    gold.write_text(conllu, encoding="utf-8")
    text.write_text(" ".join(texts_of(conllu)) + "\n\n", encoding="utf-8")
    (folder / "resources.json").write_text("{}")

    def train(trainer, kind, *flags, **options):
        options |= {"shorthand": f"{language}_test", "save_dir": folder / language / kind}
        arguments = [f"--{key}={value}" for key, value in options.items()]
        trainer.main([*arguments, *flags, "--save_name=model.pt", "--cpu"])

    widths = ("hidden_dim", "char_hidden_dim", "deep_biaff_hidden_dim", "char_emb_dim")
    neural = {"train_file": gold, "eval_file": gold, "lang": language, "num_layers": 1}
    neural = neural | dict.fromkeys(widths, 24) | {"dropout": 0, "word_dropout": 0}
    if not small:
        neural = {key: neural[key] for key in ("train_file", "eval_file", "lang")}
    with contextlib.redirect_stdout(io.StringIO()):
        prepare_tokenizer_data.main(map(str, (text, gold, "-o", labels, "-m", contractions)))
        files = {"txt_file": text, "dev_txt_file": text, "mwt_json_file": contractions}
        files |= {"label_file": labels, "dev_label_file": labels, "lang": language}
        train(tokenizer, "tokenize", steps=3 * steps, eval_steps=10**6, lr0=0.01, **files)
        tagging = {"max_steps": steps, "eval_interval": steps, "batch_size": 32, "lr": 0.01}
        train(tagger, "pos", "--no_pretrain", **tagging, **neural)
        parsing = {"max_steps": steps // 2, "eval_interval": steps // 2, "batch_size": 200}
        flags = ("--no_pretrain", "--no_checkpoint", "--no_second_optim")
        train(parser, "depparse", *flags, **parsing, **neural)
        lookup = {"train_file": gold, "eval_file": gold, "output_file": work / "out.conllu"}
        train(lemmatizer, "lemma", "--dict_only" if small else "--num_epoch=1", **lookup)
        if contractions.read_text() != "[]":
            train(mwt_expander, "mwt", "--dict_only", gold_file=gold, **lookup)
    return folder


def stanza_pipeline(folder, language):
    """Stanza itself, as its manual loads models of one's own."""
    import stanza

    models = (folder / language).glob("*/model.pt")
    paths = {f"{path.parent.name}_model_path": str(path) for path in models}
    return stanza.Pipeline(language, dir=str(folder), download_method=None, use_gpu=False, **paths)
