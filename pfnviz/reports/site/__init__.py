"""The course as static pages, drawn from the same lessons as the dashboard.

steps      chooses the few values of a control that are computed beforehand
contents   lists the addresses that get a file, and names those files
parts      turns a lesson's parts into HTML, with `markdown` and `gestures` for its texts
page       puts them into a document
boards     makes the playground and the look inside run in the browser
assets     gathers the scripts, the styles and the font that all pages share
export     makes every file, on several processes
folder     writes them
"""
