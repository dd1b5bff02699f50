# The same packages as pyproject.toml, from conda-forge. A test keeps the two in step.
name: lightsout
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - babel>=2.16
  - chardet>=7.0
  - cycler>=0.12
  - ipycanvas>=0.14
  - ipykernel>=6.29,<7
  - ipywidgets>=8.1
  - jupyter_client>=8.6
  - jupyter_server>=2.14
  - jupyterlab>=4.4
  - lifelines>=0.30
  - llvmlite>=0.44
  - matplotlib-base>=3.9
  - msgspec>=0.19
  - nbconvert>=7.16
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2
  - papermill>=2.6
  - pip>=23
  - platformdirs>=4
  - psutil>=6.0
  - rich>=13.9
  - scipy>=1.13
  - tomlkit>=0.13
  - tornado>=6.4
  - traitlets>=5.14
  - typer>=0.15
  - voila>=0.5.11,<0.6
  - pip:
      - -e .
