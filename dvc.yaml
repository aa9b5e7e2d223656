# gistmill's data stages, once for each dataset in params.yaml.
# `gistmill retrain` runs them, and so does `dvc repro` in a workspace.
stages:
  ingest:
    foreach: ${datasets}
    do:
      cmd: gistmill stage ingest ${key}
      deps:
        - ${item.corpus}
        - .gistmill/labels
        - .gistmill/code-version
      params:
        - datasets.${key}
        - split
      outs:
        - .gistmill/data/${key}/entries.jsonl:
            cache: false
  validate:
    foreach: ${datasets}
    do:
      cmd: gistmill stage validate ${key}
      deps:
        - .gistmill/data/${key}/entries.jsonl
        - .gistmill/code-version
      params:
        - checks
      outs:
        - .gistmill/data/${key}/validation.json:
            cache: false
  prepare:
    foreach: ${datasets}
    do:
      cmd: gistmill stage prepare ${key}
      deps:
        - .gistmill/data/${key}/entries.jsonl
        - .gistmill/data/${key}/validation.json
        - .gistmill/code-version
      outs:
        - .gistmill/data/${key}/prepared
