;; A bare warm JVM: it loads each file that it is told of, in a namespace that it then removes.
(doseq [request (line-seq (java.io.BufferedReader. *in*))
        :let [[token path] (.split ^String request " " 2)]]
  (binding [*ns* (create-ns 'program)]
    (refer-clojure)
    (try (load-file path) (catch Throwable _)))
  (remove-ns 'program)
  (println token))
