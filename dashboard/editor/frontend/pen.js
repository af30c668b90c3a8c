// Lines, handles and tags in screen pixels, which stand out on any skin and any tissue.

const HALO = "rgb(0 0 0 / 55%)";

export class Pen {
  constructor(context, viewport, accent) {
    Object.assign(this, { context, viewport, accent });
  }

  path(points, { closed = false, dashed = false } = {}) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.viewport.toScreen(point));
    if (closed) this.context.closePath();
    this.context.setLineDash(dashed ? [7, 6] : []);
    this.#strokeWithHalo();
    this.context.setLineDash([]);
  }

  ring(point, radius) {
    this.#circle(point, radius);
    this.#strokeWithHalo();
  }

  /** Open in the middle, so that the mark under it shows. */
  sight(point) {
    this.ring(point, 15);
    this.handle(point, 2.5);
  }

  handle(point, radius = 6) {
    this.#circle(point, radius);
    Object.assign(this.context, {
      fillStyle: this.accent,
      strokeStyle: "white",
      lineWidth: radius / 3,
    });
    this.context.fill();
    this.context.stroke();
  }

  tag(point, text) {
    const { context } = this;
    const [x, y] = this.viewport.toScreen(point);
    Object.assign(context, {
      font: "600 14px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    const width = context.measureText(text).width + 20;
    context.beginPath();
    context.roundRect(x - width / 2, y - 14, width, 28, 14);
    context.fillStyle = this.accent;
    context.fill();
    context.fillStyle = "white";
    context.fillText(text, x, y + 1);
  }

  #circle(point, radius) {
    this.context.beginPath();
    this.context.arc(...this.viewport.toScreen(point), radius, 0, 2 * Math.PI);
  }

  #strokeWithHalo() {
    for (const [strokeStyle, lineWidth] of [
      [HALO, 3.5],
      ["white", 1.75],
    ]) {
      Object.assign(this.context, { strokeStyle, lineWidth, lineJoin: "round" });
      this.context.stroke();
    }
  }
}
