// A visualiser's picture, in a sandboxed frame: its scripts run, but cannot reach the page.

/** Runs inside the frame. It fits the picture to the width, reports its shape, and forwards keys. */
function fitPicture() {
  const root = document.documentElement;
  const fit = () => {
    const { body } = document;
    // A frame can load before it has a size. Nothing can be measured until the resize that follows.
    if (!innerWidth || !body.getClientRects().length) return;
    body.style.width = "max-content";
    if (body.scrollWidth < 50) body.style.width = "800px"; // It has no width of its own.
    const scale = innerWidth / Math.max(body.scrollWidth, 1);
    body.style.transform = `scale(${scale})`;
    parent.postMessage({ shape: Math.max(body.scrollWidth, 1) / Math.max(body.scrollHeight, 1) }, "*");
  };
  addEventListener("load", () => {
    root.style.cssText += "overflow:hidden;height:100%";
    document.body.style.cssText += "margin:0;display:flow-root;max-width:1600px;transform-origin:0 0";
    new ResizeObserver(fit).observe(document.body);
    addEventListener("resize", fit);
    fit();
  });
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (!target.matches("input, textarea, select") && !ctrlKey && !metaKey && !altKey) parent.postMessage({ key }, "*");
  });
}

let lastShape = 1; // Width over height. The next picture is probably the same, and nothing jumps.

function pictureFrame(markup, title) {
  const frame = make("iframe", { title, sandbox: "allow-scripts" });
  frame.style.setProperty("--shape", lastShape);
  // The script goes first, where a picture that is cut short cannot swallow it.
  frame.srcdoc = `<!doctype html>\x3cscript>(${fitPicture})()\x3c/script>${markup}`;
  return frame;
}

addEventListener("message", ({ source: sender, data }) => {
  const frame = [...document.querySelectorAll("iframe")].find((each) => each.contentWindow === sender);
  if (!frame) return;
  if (Number.isFinite(data?.shape)) {
    lastShape = Math.min(Math.max(data.shape, 0.02), 50);
    frame.style.setProperty("--shape", lastShape);
  } else if (typeof data?.key === "string" && document.activeElement === frame) {
    actOnKey(data.key);
  }
});
