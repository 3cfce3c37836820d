# From a checkout: conda env create -f envs/conda.yaml && conda activate alstudy
# Snakemake is not on conda-forge, so pip installs the pins, and then alstudy itself.
name: alstudy
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - -e ..
