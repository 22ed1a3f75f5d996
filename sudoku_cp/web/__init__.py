"""The setter's page: routes and static files. Every answer and drawing comes from below.

The page holds the puzzle, as a *draft*, and the server holds nothing: each request brings the
draft that it is about. So a reload or a restart of either side loses no work.

    server    listens on 127.0.0.1      guard     refuses other sites
    routes    the requests              drafts    the page's data, to and from a puzzle
    forms     each rule's controls      pictures  the grid, with candidates or a step
    answers   what is found, in stages  workers   the processes that find it
    files     FILE, and dropped files   static/   the page; start at js/main.js
"""
