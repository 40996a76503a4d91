#!/bin/sh
# Puts this folder's bpviz in the desktop's menu and makes it open .bpviz files, for this user alone.
# With --remove, undoes that. The folder stays where it is; run this again after moving it.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/bpviz.desktop
type=$data/mime/packages/bpviz.xml
icon=$data/icons/hicolor/scalable/apps/bpviz.svg

case ${1:-} in
--remove)
    rm -f "$entry" "$type" "$icon"
    done="bpviz is no longer in the menu."
    ;;
"")
    case $here in *[\\\"\`\$%]*)
        echo "A menu entry cannot name a folder with \\ \" \` \$ or % in its path. Move $here first." >&2
        exit 2
    esac
    install -D -m 644 "$here/share/bpviz.desktop" "$entry"
    install -D -m 644 "$here/share/bpviz.xml" "$type"
    install -D -m 644 "$here/share/bpviz.svg" "$icon"
    sed -i '/^Exec=/d' "$entry"
    printf 'Exec="%s/bpviz" --desktop %%f\n' "$here" >>"$entry"
    done="bpviz is in the menu, and opens .bpviz files."
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

if [ -d "$data/mime" ] && command -v update-mime-database >/dev/null; then
    update-mime-database "$data/mime"
fi
if [ -d "$data/applications" ] && command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
echo "$done"
