"""The replay as one web page: the charts' marks as SVG, and a small script that shows them."""
