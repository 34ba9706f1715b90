# RUN: %python %s
"""Each call that the GPU's record has measured, in the place of the wait between two uploads."""

import tempfile

import linter
import waits
from lessons import read_record

RACE = """__constant__ float gain;
__global__ void amplify(float *out) {{ *out = gain; }}
int main() {{
  prepare();
  const float quiet = 3, loud = 5;
  cudaStream_t first, second;
  cudaStreamCreateWithFlags(&first, {flags});
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  {before};
  cudaMemcpyToSymbolAsync(gain, &quiet, 4, 0, cudaMemcpyHostToDevice, first);
  amplify<<<1, 1, 0, first>>>(device);
  {call};
  cudaMemcpyToSymbolAsync(gain, &loud, 4, 0, cudaMemcpyHostToDevice, second);
  amplify<<<1, 1, 0, second>>>(device);
  cudaDeviceSynchronize();
}}
"""
FLAGS = {"blocking": "cudaStreamDefault", "non-blocking": "cudaStreamNonBlocking"}

measured = read_record()["waits"]
assert measured["sha256"] == waits.sources_digest(), "waits/ has changed; run ./dev record"
cases = [(row, stream) for row in measured["calls"] for stream in FLAGS]
files = {
    f"{number}/main.cu": (waits.FOLDER / "setting.cuh").read_text()
    + RACE.format(flags=FLAGS[stream], before=row["before"], call=row["call"])
    for number, (row, stream) in enumerate(cases)
}
with tempfile.TemporaryDirectory() as folder:
    linter.write_project(folder, files)
    report = linter.report(folder, "--no-cache", "--checks=-*,upload-race")
assert {file["status"] for file in report["files"]} == {"analysed"}, report["files"]
racing = {int(finding["file"].split("/")[0]) for finding in report["findings"]}

misjudged = [
    f"{row['call']} {row[stream]} for a {stream} stream"
    for number, (row, stream) in enumerate(cases)
    if (row[stream] == "returns") != (number in racing)
]
assert not misjudged, misjudged
