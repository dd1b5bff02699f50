// What both users of the widget's model need from it (see hosts/widget.py).

/** @typedef {any} Model anywidget's model, whose types are not installed. */

const TRIES = 30;

/**
 * A new view of the widget's ipycanvas.
 * @param {Model} model
 * @returns {Promise<{el: HTMLElement, remove: () => void}>}
 */
export async function canvasView(model) {
  const manager = model.widget_manager;
  for (let left = TRIES; ; left--) {
    try {
      return await manager.create_view(await manager.get_model(model.get("canvas_id")));
    } catch (error) {
      // The manager gives up on a model after 2 s, even if that has arrived in its last pause.
      if (!left) throw error;
    }
  }
}
