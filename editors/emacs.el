;;; For init.el, in Emacs 29 or later.  -*- lexical-binding: t -*-
(define-derived-mode pgm-mode prog-mode "PGM"
  "Major mode for probabilistic graphical models."
  (setq-local comment-start "# ")
  (setq-local font-lock-defaults '(nil))
  (modify-syntax-entry ?# "<")
  (modify-syntax-entry ?\n ">"))

(define-derived-mode bugs-mode pgm-mode "BUGS"
  "Major mode for BUGS and JAGS models.")
(add-to-list 'auto-mode-alist '("\\.\\(bugs?\\|jags\\)\\'" . bugs-mode))

;; Emacs takes .pgm for an image, and reads it as bytes, unless it is told otherwise.
(add-to-list 'auto-mode-alist '("\\.pgm\\'" . pgm-mode))
(add-to-list 'auto-coding-alist '("\\.pgm\\'" . utf-8))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(pgm-mode "pgmdsl" "lsp")))
(add-hook 'pgm-mode-hook #'eglot-ensure)
