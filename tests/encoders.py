"""Tiny real encoders, built on the spot."""

import string

_SYLLABLES = [c + v for c in string.ascii_lowercase for v in "aeiou"]
_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_CHINESE = "渡轮周五停航风暴毁坏了码头维修需要几个星期面包店卖光岛民改乘飞机费用由议会承担"


def tiny_encoder(folder, seed=0, kind="bert", **settings):
    """A two-layer BERT with random weights, whose vocabulary can spell the tests' texts."""
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    pieces = [*string.ascii_lowercase, *string.digits, *_SYLLABLES]
    words = [*_SPECIAL, "officials", "announced", ".", *dict.fromkeys(_CHINESE), *pieces]
    words += [f"##{piece}" for piece in pieces]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folder)
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        **settings,
    )
    torch.manual_seed(seed)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
