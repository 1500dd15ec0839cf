@rem Stands in on Windows for the shell builtin, which "npm start" uses so that signals reach the engine.
@%*
