site_name: Freebooter
site_description: Fast game environments with readable rules, and agents that playtest them
site_dir: build/site
use_directory_urls: false  # So that the built pages also open as files.
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/hooks.py]

validation:  # Under --strict, each of these fails the build.
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # Nothing is fetched from the network.
  icon:
    logo: material/sail-boat
  features: [content.code.copy, navigation.footer, navigation.indexes, navigation.tabs, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: blue grey
      toggle: {icon: material/weather-night, name: Dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: blue grey
      toggle: {icon: material/weather-sunny, name: Light}
extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/api]
          options:
            docstring_style: google
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/step-an-env.md
      - tutorials/train-an-agent.md
      - tutorials/change-a-rule.md
      - tutorials/add-an-opponent.md
      - tutorials/build-a-game.md
      - tutorials/balance-a-game.md
  - How-to guides:
      - Training:
          - how-to/training/train.md
          - how-to/training/self-play.md
          - how-to/training/generalise.md
          - how-to/training/use-sb3.md
          - how-to/training/use-a-curriculum.md
          - how-to/training/use-raw-observations.md
          - how-to/training/collect-a-dataset.md
      - Agents:
          - how-to/agents/write-a-bot.md
          - how-to/agents/write-a-planner.md
          - how-to/agents/evaluate.md
          - how-to/agents/exploitability.md
          - how-to/agents/set-difficulty.md
          - how-to/agents/use-master.md
          - how-to/agents/export.md
          - how-to/agents/godot.md
      - Playtesting:
          - how-to/playtesting/playtest.md
          - how-to/playtesting/find-exploits.md
          - how-to/playtesting/measure-drama.md
          - how-to/playtesting/compare.md
          - how-to/playtesting/balance.md
          - how-to/playtesting/play.md
          - how-to/playtesting/watch.md
          - how-to/playtesting/explore-a-history.md
          - how-to/playtesting/write-lore.md
          - how-to/playtesting/make-a-wiki.md
      - Rules and games:
          - how-to/rules/change-the-settings.md
          - how-to/rules/add-a-rule.md
          - how-to/rules/add-a-game.md
  - Games:
      - games/sailing.md
      - games/sectors.md
      - games/backstory.md
      - games/voyage.md
  - Reference:
      - reference/envs.md
      - reference/agents.md
      - reference/commands.md
      - reference/training.md
      - reference/game-contract.md
      - reference/mistakes.md
      - reference/findings.md
      - Games' tables:
          - reference/games/sailing.md
          - reference/games/sectors.md
          - reference/games/backstory.md
          - reference/games/voyage.md
      - reference/formats.md
      - reference/limits.md
      - reference/examples.md
      - reference/results.md
      - reference/speed.md
  - Python API:
      - api/index.md
      - api/envs.md
      - api/agents.md
      - api/train.md
      - api/playtest.md
      - api/play.md
      - api/core.md
      - api/canvas.md
      - api/backstory.md
      - api/sectors.md
  - Explanations:
      - explanation/architecture.md
      - explanation/compiling.md
      - explanation/hidden-information.md
      - explanation/intervals.md
      - explanation/balance.md
      - explanation/tuning.md
      - explanation/reliability.md
  - glossary.md
