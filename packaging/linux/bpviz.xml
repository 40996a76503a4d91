<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bpviz+json">
    <comment>bpviz project</comment>
    <sub-class-of type="application/json"/>
    <icon name="bpviz"/>
    <glob pattern="*.bpviz"/>
  </mime-type>
</mime-info>
