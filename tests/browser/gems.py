"""A Grav-85 level, and where its gems are on the canvas."""

from lightsout.gravity import GravityLevel

# Left or right clears the red gems. Up and then left clears all four.
LEVEL = GravityLevel.parse("#######/#r...r#/#b#####/#.....#/#####b#/#######")
COLOURS = {"red": [240, 80, 60], "green": [31, 191, 134], "blue": [63, 155, 245]}
# Where a colour is on the canvas, as the mean of its pixels' x; null if it is nowhere.
MEAN_X = """(rgb) => {
  const canvas = document.querySelector(".lo-wb-gravity-stage canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0, total = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === rgb[0] && data[at + 1] === rgb[1] && data[at + 2] === rgb[2]) {
      count += 1;
      total += (at / 4) % canvas.width;
    }
  }
  return count ? total / count / canvas.width : null;
}"""


def wait_for_gems(page, colour, condition):
    script = f"(rgb) => {{ const x = ({MEAN_X})(rgb); return {condition}; }}"
    page.wait_for_function(script, arg=COLOURS[colour], polling=100)
