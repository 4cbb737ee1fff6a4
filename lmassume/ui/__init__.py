"""The web app: the only code that imports Streamlit."""

import os

# The matrices are small and the visitors many, so BLAS threads would only spin. This must come before numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
