@echo off
rem Makes this folder's bpviz open .bpviz files, for this user alone. With --remove, undoes that.
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" (
    reg delete "%classes%\.bpviz" /f
    reg delete "%classes%\bpviz.project" /f
    exit /b
)
reg add "%classes%\.bpviz" /ve /d "bpviz.project" /f || exit /b
reg add "%classes%\bpviz.project" /ve /d "bpviz project" /f || exit /b
reg add "%classes%\bpviz.project\DefaultIcon" /ve /d "%~dp0bpviz-window.exe,0" /f || exit /b
reg add "%classes%\bpviz.project\shell\open\command" /ve /d "\"%~dp0bpviz-window.exe\" --desktop \"%%1\"" /f
