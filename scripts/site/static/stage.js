// Draws a worm on a canvas, and lets the pointer pan and zoom.
"use strict";

const MAX_SCALE = 160;
const MAX_FITTED_SCALE = 64;
const MIN_SCALE = 1e-5;
const MIN_STROKED_SCALE = 6;
const MIN_GRID_SCALE = 9;
const FIT_MARGIN = 72;

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

class Stage {
  // The point at the middle of the canvas in edge lengths, and CSS pixels to an edge.
  x = 0;
  y = 0;
  scale = MAX_FITTED_SCALE;
  pointers = new Map();

  // `onMove` is called when the user pans or zooms.
  constructor(canvas, onMove) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
    this.palette = JSON.parse(canvas.dataset.palette);
    this.onMove = onMove;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400),
        event.offsetX - this.width / 2, event.offsetY - this.height / 2);
    }, { passive: false });
  }

  drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    this.pointers.set(event.pointerId, event);
    const share = this.pointers.size;
    this.pan((event.clientX - before.clientX) / share, (event.clientY - before.clientY) / share);
    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (!other) return;
    const gap = (from) => 1 + Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY);
    this.zoom(gap(event) / gap(before));
  }

  shift(right, downwards) {
    this.x -= right / this.scale;
    this.y -= downwards / this.scale;
  }

  pan(right, downwards) {
    this.shift(right, downwards);
    this.onMove();
  }

  // Keeps still the point that is `right` and `downwards` pixels from the middle.
  zoom(factor, right = 0, downwards = 0) {
    this.pan(-right, -downwards);
    this.scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    this.pan(right, downwards);
  }

  // Moves a share of the way to the view that holds the whole trail. True once it is there.
  fit({ left, right, top, bottom }, share) {
    const margin = Math.min(FIT_MARGIN, this.width / 7, this.height / 7);
    const scale = Math.min(MAX_FITTED_SCALE,
      (this.width - 2 * margin) / (right - left), (this.height - 2 * margin) / (bottom - top));
    const offX = (left + right) / 2 - this.x;
    const offY = (top + bottom) / 2 - this.y;
    const near = Math.hypot(offX, offY) * scale < 0.5 && Math.abs(this.scale / scale - 1) < 0.002;
    if (near) share = 1;
    this.x += offX * share;
    this.y += offY * share;
    this.scale *= (scale / this.scale) ** share;
    return near;
  }

  measure() {
    this.width = this.canvas.clientWidth;
    this.height = this.canvas.clientHeight;
    this.sharpness = Math.min(2, devicePixelRatio);
  }

  screenX(x, y) {
    return (across(x, y) - this.x) * this.scale + this.width / 2;
  }

  screenY(y) {
    return (down(y) - this.y) * this.scale + this.height / 2;
  }

  draw(worm) {
    const { canvas, context, palette, sharpness } = this;
    canvas.width = Math.round(this.width * sharpness);
    canvas.height = Math.round(this.height * sharpness);
    context.scale(sharpness, sharpness);
    if (this.scale >= MIN_GRID_SCALE) this.drawGrid();
    if (this.scale >= MIN_STROKED_SCALE) this.strokeTrail(worm);
    else this.plotTrail(worm);
    const radius = clamp(this.scale / 6, 4, 9);
    this.drawDisc(0, 0, radius + 2, palette.ink);
    this.drawDisc(0, 0, radius, palette.ground);
    this.drawDisc(worm.xs[worm.steps], worm.ys[worm.steps], radius - 1.5, palette.ink);
  }

  drawDisc(x, y, radius, colour) {
    const { context } = this;
    context.fillStyle = `rgb(${colour})`;
    context.beginPath();
    context.arc(this.screenX(x, y), this.screenY(y), radius, 0, 2 * Math.PI);
    context.fill();
  }

  drawGrid() {
    const reachX = this.width / 2 / this.scale;
    const reachY = this.height / 2 / this.scale;
    const radius = Math.max(0.7, this.scale / 36);
    for (let y = Math.floor((this.y - reachY) / down(1)); down(y) < this.y + reachY; y++) {
      for (let x = Math.floor(this.x - reachX + y / 2); across(x, y) < this.x + reachX; x++) {
        this.drawDisc(x, y, radius, this.palette.grid);
      }
    }
  }

  // Calls `paint(first, last, colour)` for each run of steps that shares a colour.
  eachBand(worm, paint) {
    const { ramp } = this.palette;
    ramp.forEach((colour, band) => paint(Math.floor(band * worm.steps / ramp.length),
      Math.floor((band + 1) * worm.steps / ramp.length), colour));
  }

  strokeTrail(worm) {
    const { context, scale, width, height } = this;
    context.lineCap = "round";
    context.lineWidth = Math.max(1.4, scale * 0.13);
    this.eachBand(worm, (first, last, colour) => {
      context.strokeStyle = `rgb(${colour})`;
      context.beginPath();
      for (let step = first; step < last; step++) {
        const x = this.screenX(worm.xs[step], worm.ys[step]);
        const y = this.screenY(worm.ys[step]);
        if (x < -scale || y < -scale || x > width + scale || y > height + scale) continue;
        context.moveTo(x, y);
        context.lineTo(this.screenX(worm.xs[step + 1], worm.ys[step + 1]), this.screenY(worm.ys[step + 1]));
      }
      context.stroke();
    });
  }

  // Setting pixels is far quicker than stroking a million short lines.
  plotTrail(worm) {
    const { width, height } = this.canvas;
    const { sharpness } = this;
    const { xs, ys } = worm;
    const image = this.context.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const dots = Math.ceil(this.scale * sharpness);
    this.eachBand(worm, (first, last, colour) => {
      const [pixel] = new Uint32Array(Uint8Array.of(...colour, 255).buffer);
      for (let step = first; step < last; step++) {
        for (let dot = 0.5; dot < dots; dot++) {
          const x = xs[step] + (xs[step + 1] - xs[step]) * dot / dots;
          const y = ys[step] + (ys[step + 1] - ys[step]) * dot / dots;
          const column = Math.floor(this.screenX(x, y) * sharpness);
          const row = Math.floor(this.screenY(y) * sharpness);
          if (column >= 0 && row >= 0 && column < width && row < height) pixels[row * width + column] = pixel;
        }
      }
    });
    this.context.putImageData(image, 0, 0);
  }
}
