"""bert-extractive-summarizer, which needs transformers 4 and so a process of its own.

For each JSON text on standard input, it prints the processor seconds that its summary took.
"""

import json
import sys
import time

import sentencex
import torch
from summarizer import Summarizer
from transformers import AutoModel, AutoTokenizer

folder, language = sys.argv[1:]
torch.set_num_threads(1)
torch.set_grad_enabled(False)
summarize = Summarizer(
    custom_model=AutoModel.from_pretrained(folder, output_hidden_states=True),
    custom_tokenizer=AutoTokenizer.from_pretrained(folder),
    hidden=-1,
    sentence_handler=lambda text, *_: [s for s in sentencex.segment(language, text) if s.strip()],
)
for line in sys.stdin:
    start = time.process_time()
    summarize(json.loads(line), num_sentences=4, use_first=False)
    print(time.process_time() - start, flush=True)
