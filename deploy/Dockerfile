# From the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home --uid 10001 lmassume
USER 10001
WORKDIR /home/lmassume
EXPOSE 8501
HEALTHCHECK --interval=10s --start-period=20s CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:8501' + os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '') + '/_stcore/health')"]
CMD ["lmassume", "--server.address=0.0.0.0", "--server.port=8501", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
