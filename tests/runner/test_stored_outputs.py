import base64
import re

import nbformat

from parlour.runner import stored_outputs

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><title>"♠A" &amp; &lt;b&gt;</title>\n</svg>'


def test_a_drawing_is_also_stored_as_an_image_that_needs_no_trust(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_outputs, "NOTEBOOKS", tmp_path)
    new, path, executed = nbformat.v4, tmp_path / "toy.ipynb", tmp_path / "executed.ipynb"
    notebook = new.new_notebook(cells=[new.new_code_cell("deal")])
    nbformat.write(notebook, path)
    notebook.cells[0].outputs = [new.new_output("display_data", {"image/svg+xml": SVG})]
    nbformat.write(notebook, executed)
    stored_outputs.store_outputs("toy", executed)
    data = nbformat.read(path, 4).cells[0].outputs[0].data
    image = re.fullmatch(
        r'<img alt="(.*)" src="data:image/svg\+xml;base64,(.*)">', data["text/html"]
    )
    assert image[1] == "&quot;♠A&quot; &amp; &lt;b&gt;"
    assert base64.b64decode(image[2]).decode() == data["image/svg+xml"] == SVG
