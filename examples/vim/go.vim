let &l:makeprg = 'go vet -vettool=' . shellescape(exepath('mapmutcheck')) . ' ./...'
setlocal errorformat=%f:%l:%c:\ %m,%-G%.%#
