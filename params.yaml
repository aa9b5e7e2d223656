# Every setting of a gistmill workspace.
gistmill_format: 2

seed: 0

# For a corpus with no files named validation or test: the share of stories that each gets.
split:
  validation: 0.15
  test: 0.15

checks:
  max_set_aside: 0.1  # share of records that may be unreadable, empty, repeated or undated
  max_misfits: 0.3  # share that may fail a check of language or of a reference's fit
  min_overlap: 0.2  # share of a reference's content words that its documents must hold

text:
  # Regular expressions for your own furniture, such as '^Harbour Desk:'. A model keeps them.
  drop: []

tuning:
  methods: [gist, lexrank, fuzzy]  # lead is always tuned too
  trials: 60  # for each method
  max_records: 2000  # of validation, for a trial
  storage: null  # an Optuna storage URL; by default SQLite, in the workspace

# Parameters to fix instead of searching them, such as fuzzy: {a4: 0.5}.
methods: {}

rouge:
  objective: [rouge1, rouge2, rougeL]  # their mean F1 is what tuning and the gate compare
  tokenizer: unicode  # or stock: rouge-score's own, which keeps only a-z and 0-9
  stem: false

gate:
  margin: 0.0  # points of the objective that a challenger must gain
  confidence: 0.95
  min_texts: 20
  max_milliseconds: null  # the most that a challenger may take for a record, on average
  approval: false  # whether a winner waits for a person to run `gistmill promote`

# How far a batch may move from its model's training data before `score` says so.
drift:
  languages: 0.25  # share of records that changed language
  length: 2.0  # factor by which the median length grew or shrank
  unseen: 0.05  # rise in the share of words that training didn't see
  retrain: false  # whether drift starts a retrain

webhook: null  # a URL that hears of promotions, refusals, rollbacks and failures

# Each name's corpus, reading options and length. `gistmill retrain` fills this in.
datasets: {}
