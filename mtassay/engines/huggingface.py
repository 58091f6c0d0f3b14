"""A translation engine that runs a Hugging Face translation or chat model on this machine."""

from pathlib import Path
from threading import Event
from typing import Any

from mtassay.core.errors import NotComputable
from mtassay.engines.base import CHAT_PROMPT, Engine, excerpt
from mtassay.engines.languages import Pair
from mtassay.engines.settings import EngineSettings
from mtassay.models.hub import describe_error, is_installed, require
from mtassay.models.pretrained import WorkOptions
from mtassay.models.runtime import Runtime, loading
from mtassay.models.settings import ModelSettings
from mtassay.services.errors import ServiceError
from mtassay.services.keys import redact

# A translation may have this many tokens for each of its source's, and some to spare.
_TOKENS_PER_SOURCE_TOKEN = 3
_SPARE_TOKENS = 32


class HuggingFace(Engine):
    batch_size = 16
    pads_batches = True

    def __init__(self, settings: EngineSettings, folder: Path, stopped: Event) -> None:
        super().__init__(settings, folder, stopped)
        # One tokeniser cannot serve two threads, and torch uses every core as it is.
        self.concurrency = 1
        try:
            self.tokenizer, self.model = _load(str(settings.model), folder)
        except NotComputable as error:
            remedy = "" if is_installed("neural") else f" {error.remedy}"
            raise ServiceError(redact(error.reason) + remedy) from None

    def request(self, segments: list[str], pair: Pair) -> list[str]:
        config = self.model.config
        languages = self._set_languages(pair)
        inputs = self.tokenizer(
            [self._prompt(segment, pair) for segment in segments],
            add_special_tokens=config.is_encoder_decoder,
            padding=True,
            return_tensors="pt",
            return_token_type_ids=False,
            verbose=False,
        ).to(self.model.device)
        width = inputs["input_ids"].shape[1]
        prompt_tokens = 0 if config.is_encoder_decoder else width
        room = _TOKENS_PER_SOURCE_TOKEN * width + _SPARE_TOKENS
        if positions := getattr(config, "max_position_embeddings", None):
            if width >= positions:
                longest = excerpt(max(segments, key=len))
                raise ServiceError(f"{longest} is longer than the model takes; split it")
            room = min(room, positions - prompt_tokens - 1)
        arguments = {"do_sample": False, "max_new_tokens": room, "max_length": None, **languages}
        try:
            outputs = self.model.generate(**inputs, **arguments | self.settings.options)
        except (ValueError, TypeError, RuntimeError) as error:
            raise ServiceError(f"the model failed: {describe_error(error)}") from None
        return self.tokenizer.batch_decode(outputs[:, prompt_tokens:], skip_special_tokens=True)

    def _prompt(self, segment: str, pair: Pair) -> str:
        if not self.model.config.is_encoder_decoder:
            prompt = self.fill_template(self.settings.prompt or CHAT_PROMPT, pair, segment)
            if not self.tokenizer.chat_template:
                return prompt
            return self.tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}], tokenize=False, add_generation_prompt=True
            )
        if self.settings.prompt:
            return self.fill_template(self.settings.prompt, pair, segment)
        # T5 lists the prefix of each pair that it was trained on.
        tasks = getattr(self.model.config, "task_specific_params", None) or {}
        task = tasks.get(self.fill_template("translation_{source}_to_{target}", pair))
        if task is None and any(name.startswith("translation_") for name in tasks):
            raise ServiceError(f"the model was not trained on {pair}; set `corpora` or `prompt`")
        return (task or {}).get("prefix", "") + segment

    def _set_languages(self, pair: Pair) -> dict[str, int]:
        """Tell a multilingual model (NLLB, M2M-100, mBART-50) the two languages."""
        if not hasattr(self.tokenizer, "src_lang"):
            return {}
        vocabulary = self.tokenizer.get_vocab()
        tokens = []
        for language in pair:
            code = self.code(language)
            token = f"__{code}__" if hasattr(self.tokenizer, "get_lang_id") else code
            if token not in vocabulary or "_" not in token:
                raise ServiceError(f"give the model's own code for {language} in `languages`")
            tokens.append(vocabulary[token])
        self.tokenizer.src_lang = self.code(pair.source)
        return {"forced_bos_token_id": tokens[1]}


def _load(name: str, folder: Path) -> tuple[Any, Any]:
    require("neural", "A local model")
    # Half precision overflows in T5, and would make outputs depend on the machine.
    runtime = Runtime.of(ModelSettings(precision="float32"), WorkOptions())
    own = folder / Path(name).expanduser()
    location = str(own) if own.is_dir() else name
    with loading(name, runtime):
        import transformers

        config = transformers.AutoConfig.from_pretrained(location, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(location, trust_remote_code=False)
        loader: Any = transformers.AutoModelForSeq2SeqLM
        if not config.is_encoder_decoder:
            loader = transformers.AutoModelForCausalLM
            tokenizer.padding_side = "left"
            tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        model = loader.from_pretrained(location, trust_remote_code=False)
        runtime.prepare(model)
    return tokenizer, model
