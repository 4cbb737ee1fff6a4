"""The Lab asks these over plain HTTP. They keep no state, so any replica can answer and no script reruns."""

import io
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lmassume.lab import link
from lmassume.lab.frames import frames, lab_verdicts
from lmassume.ui import workload

# Float32 hardly compresses; naming an encoding keeps the gzip middleware from trying.
_AS_IT_IS = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
LONGEST_QR = 1200


async def _frames(request: Request) -> Response:
    query = dict(request.query_params)
    lane = "slow frames" if link.from_query(query)[0].is_slow or query.get("envelope") else "frames"
    return Response(
        await workload.in_lane(lane, partial(frames, query)), headers=_AS_IT_IS, media_type="application/octet-stream"
    )


async def _verdicts(request: Request) -> Response:
    query = dict(request.query_params)
    lane = "slow verdicts" if link.from_query(query)[0].is_slow else "verdicts"
    found = await workload.in_lane(lane, partial(lab_verdicts, query))
    return JSONResponse(found, headers=_AS_IT_IS)


def _qr_code(request: Request) -> Response:
    import segno

    if len(text := request.query_params.get("link", "")) > LONGEST_QR or not text.isascii():
        return Response("This link is too long for a QR code.", 400)
    image = io.BytesIO()
    segno.make(text, micro=False, error="l").save(image, kind="svg", light="white", border=2, omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")


def routes(prefix: str) -> list[Route]:
    endpoints = {"frames": _frames, "verdicts": _verdicts, "qr.svg": _qr_code}
    return [Route(f"{prefix}/lab/{name}", endpoint) for name, endpoint in endpoints.items()]
